/* What `tune` can choose, and among what: for each set of variants, the variant; and for each kernel under each of its
 * variants, the shape of its launch, which is a block size and a cache split, and its schedule. Only the schedule
 * "plain" has a shape to choose. */
#ifndef CLI_TUNE_SUBJECTS_H
#define CLI_TUNE_SUBJECTS_H

#include "cli/commands.h"

typedef struct Subject Subject;

typedef struct {
  Subject *subject;
  const char *label;          /* "tiled", "1024", "128/shared" */
  const VariantSpec *variant; /* of a set */
  int block;                  /* of a kernel; 0 where it is fixed */
  const char *cache;          /* of a kernel, as WW_CACHE spells it; NULL where it is not tuned */
  const char *schedule;       /* of a kernel's schedules: the same as the label */
  int tries;                  /* the runs that were planned with it */
  bool has_passed, has_failed;
} Candidate;
typedef LIST(Candidate *) CandidateList;

struct Subject {
  const ModuleSpec *module;
  const char *name;          /* of the set or the kernel */
  const VariantSetSpec *set; /* NULL for a kernel */
  Candidate *variant;        /* of a kernel that has variants: a candidate of its set */
  CandidateList candidates;  /* a set's are in the spec's order; a kernel's first is its default */
  Subject *schedules;        /* of a kernel that has several: the subject that chooses among them */
  Subject *kernel;           /* of such a subject, whose first candidate is the launcher's own choice */
  bool has_shared;
  bool is_searched;
  LIST(struct Series *) series;
};
typedef LIST(Subject *) SubjectList;

typedef struct {
  Arena *arena;
  SubjectList sets, kernels, schedules;
  Map sets_by_name, kernels_by_name; /* the latter gives a SubjectList, with one for each variant */
  bool searches_blocks, searches_caches;
} Subjects;

/* Fails, and says why, if a name is also that of a kernel or set in an earlier module: a log cannot tell them apart. */
bool subjects_add(Subjects *subjects, const ModulePlan *plan);

/* Applies --search and --only. Fails, and says why, on a word that means nothing. */
bool subjects_narrow(Subjects *subjects, const Options *options);

/* Made on first use. A `block` or `cache` that the kernel does not leave open is ignored. */
Candidate *shape_candidate(Arena *arena, Subject *kernel, int block, const char *cache);

/* NULL if `schedules` is, or has none of that name. */
Candidate *schedule_candidate(const Subject *schedules, const char *name);

/* What the spec alone would choose. */
Candidate *default_candidate(const Subject *subject, int64_t size);

/* "pme_path", "localsum", "spread under tiled" */
const char *subject_title(Arena *arena, const Subject *subject);

#endif
