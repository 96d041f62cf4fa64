/* The engines that cuDNN offers for one problem, found as they are asked for. */
#ifndef GPU_CUDNN_ENGINES_H
#define GPU_CUDNN_ENGINES_H

#include "graph.h"

enum { MAX_ENGINES = 256 };

typedef struct {
    int64_t number;
    descriptor described, suggested; /* `suggested` is a heuristic's configuration, or NULL */
    cudnn_notes notes;
    bool compiles, reorders;
} engine;

/* Start from {0}. Plans refer to its descriptors, so it is counted. */
typedef struct {
    int references;
    assay_problem problem;
    builder builder;
    graph graph;
    int source; /* the heuristics in turn, then every engine number */
    int64_t next_number;
    engine engine[MAX_ENGINES];
    int count;
    assay_error refusal; /* the first that an engine gave */
} engine_list;

/* Makes `*list` the one for this problem, keeping it if it already is. */
assay_status engines_for(cudnnHandle_t handle, const assay_problem *problem, engine_list **list, assay_error *error);
void engines_release(engine_list *list);

/* In cuDNN's order of preference; NULL past the last. */
const engine *engine_at(engine_list *list, int index);

/* The suggested configuration, or else one with the default knobs, which cuDNN may refuse. */
descriptor configure(builder *b, const engine *e);

#endif
