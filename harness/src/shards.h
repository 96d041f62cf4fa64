/* Dividing a table of cases among shards and workers. Cases that share their data stay together. */
#ifndef ASSAY_SHARDS_H
#define ASSAY_SHARDS_H

#include <assay/cases.h>

/* One past the last of the cases, from `first` on, that share its data. */
int64_t assay_end_of_problem(const assay_table *table, int64_t first);
/* The first of the cases, up to `last`, that share its data. */
int64_t assay_start_of_problem(const assay_table *table, int64_t last);

/* Divides the cases into `shards` parts of about equal work. Sets `is_elsewhere` for each case outside part `shard`,
 * which counts from 1. */
assay_status assay_mark_other_shards(const assay_table *table, int64_t shard, int64_t shards, bool *is_elsewhere,
                                     assay_error *error);

#endif
