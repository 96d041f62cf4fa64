#ifndef ASSAY_TURNS_H
#define ASSAY_TURNS_H

#include "state.h"

/* Neither does anything unless the judge shares its device. The wait is no part of any call's time limit. */
void assay_await_turn(assay_judge *judge, const assay_problem *problem);
void assay_end_turn(assay_judge *judge);

#endif
