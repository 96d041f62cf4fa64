#include "serve.h"
#include "trivial_case.h"
#include "variant_list.h"
#include <assay/offline.h>
#include <assay/text.h>
#include <malloc.h>

/* One job's pass over the backend's variants. */
typedef struct {
    const assay_server *server;
    const assay_request *request;
    assay_position position;
    assay_variant previous;
    bool has_looked_ahead, has_asked_by_name;
    const char *passed_over;                        /* why the job left out a variant, or NULL */
    char declined[sizeof(assay_verdict){0}.detail]; /* the first reason that the backend gave for declining */
} job_pass;

typedef enum { NEXT_CANDIDATE, LIST_ENDED, CANNOT_GO_ON } pass_step;

static void refuse(const assay_server *server, assay_status status, const assay_error *error) {
    const assay_message message = {.kind = ASSAY_REFUSES, .refusal = {status, *error}};
    server->send(server->context, &message);
}

static void publish_variant(const job_pass *pass, const assay_finding *finding) {
    assay_worker_status *status = pass->server->status;
    status->position = pass->position;
    status->variant = finding->variant;
    memcpy(status->declaration, finding->declaration, sizeof status->declaration);
    status->stage = ASSAY_ON_A_VARIANT;
}

static void explain_checks_left_out(unsigned left_out, assay_verdict *verdict) {
    for (int check = 0; check < ASSAY_CHECKS; check++)
        if (left_out >> check & 1 && !verdict->checks[check].ran)
            ASSAY_WRITE(verdict->checks[check].detail, "it is left to --variants all");
}

/* With `only_prepares`, the verdict says only whether the variant takes the problem. */
static void judge_variant(const job_pass *pass, bool only_prepares, assay_finding *finding) {
    const assay_request *request = pass->request;
    const assay_job *job = &request->job;
    assay_judge *judge = pass->server->judge;
    assay_settings settings = only_prepares ? (assay_settings){0} : job->settings;
    const unsigned selected = settings.checks;
    settings.checks = assay_checks_for(&job->variants, &finding->variant, selected);
    if (request->is_retry && pass->position.candidate == request->start.candidate) {
        settings.earlier = request->earlier;
        settings.one_buffer_at_a_time = true;
    }
    if (job->keep.folder[0] && strcmp(job->keep.variant, finding->variant.name) == 0)
        assay_judge_and_keep_failure(judge, &job->problem, &finding->variant, settings, job->keep.check,
                                     job->keep.folder, &finding->verdict);
    else if (only_prepares || job->purpose == ASSAY_JUDGE)
        assay_judge_variant(judge, &job->problem, &finding->variant, settings, &finding->verdict);
    else finding->seconds = assay_judge_time(judge, &job->problem, &finding->variant, &finding->verdict);
    explain_checks_left_out(selected & ~settings.checks, &finding->verdict);
}

static pass_step send_finding(const job_pass *pass, assay_message *message, bool is_last) {
    const bool is_dying = message->finding.verdict.device_lost;
    message->kind = is_dying ? ASSAY_DYING : ASSAY_FOUND;
    message->next = (assay_position){pass->position.candidate + 1, pass->position.taken, .is_past_first = true};
    message->is_last = is_last;
    if (!is_dying) pass->server->status->stage = ASSAY_BETWEEN_VARIANTS;
    pass->server->send(pass->server->context, message);
    if (is_dying) return CANNOT_GO_ON;
    return is_last ? LIST_ENDED : NEXT_CANDIDATE;
}

static pass_step run_variant(job_pass *pass, assay_message *message) {
    const assay_job *job = &pass->request->job;
    assay_finding *finding = &message->finding;
    if (finding->variant.origin != ASSAY_SET_BY_HAND && !pass->position.is_past_first)
        finding->variant.origin = ASSAY_FIRST_CHOICE;
    const char *reason = assay_reason_to_pass_over(&job->variants, &finding->variant);
    if (reason) {
        pass->position.is_past_first = true;
        pass->passed_over = reason;
        return NEXT_CANDIDATE;
    }
    assay_declaration_text(&job->problem, finding->variant.declaration, finding->declaration,
                           sizeof finding->declaration);
    publish_variant(pass, finding);

    const bool is_before_index = job->variants.kind == ASSAY_INDEX && pass->position.taken < job->variants.index;
    judge_variant(pass, is_before_index, finding);
    if (finding->verdict.outcome == ASSAY_DECLINED) {
        if (!pass->declined[0]) ASSAY_WRITE(pass->declined, "%s", finding->verdict.detail);
        return NEXT_CANDIDATE;
    }
    pass->position.taken++;
    pass->position.is_past_first = true;
    if (is_before_index && !finding->verdict.device_lost) return NEXT_CANDIDATE;
    return send_finding(pass, message, assay_is_last_chosen(&job->variants, &finding->variant));
}

static pass_step run_last_variant(job_pass *pass, assay_message *message) {
    return run_variant(pass, message) == CANNOT_GO_ON ? CANNOT_GO_ON : LIST_ENDED;
}

/* Listing is cheap and judging is not, so a list that may have no end is read to its end first. After a restart there
 * is no previous variant to compare with, and the list is read to be safe. A worker that takes turns reads it before
 * its turn begins. */
static bool needs_look_ahead(const job_pass *pass, const assay_variant *variant) {
    const assay_request *request = pass->request;
    if (pass->has_looked_ahead || request->skips_look_ahead) return false;
    if (pass->position.candidate == 0) return request->takes_turns && !assay_chooses_one(&request->job.variants);
    if (pass->position.candidate == request->start.candidate) return true;
    return assay_list_may_be_endless(pass->position.candidate, &pass->previous, variant);
}

static bool look_ahead(job_pass *pass) {
    const assay_server *server = pass->server;
    assay_error error;
    pass->has_looked_ahead = true;
    server->status->stage = ASSAY_LOOKING_AHEAD;
    const assay_status status =
        assay_check_list_ends(server->judge, &pass->request->job, pass->position.candidate, &error);
    server->status->stage = ASSAY_ON_A_VARIANT;
    if (status != ASSAY_OK) refuse(server, status, &error);
    return status == ASSAY_OK;
}

/* Where only extra variants are left, or none, a backend may make the one that the job names. */
static bool find_by_name(job_pass *pass, assay_variant *variant) {
    const assay_job *job = &pass->request->job;
    if (job->variants.kind != ASSAY_GLOB || pass->has_asked_by_name) return false;
    pass->has_asked_by_name = true;
    assay_variant named;
    assay_error error;
    if (assay_judge_candidate_named(pass->server->judge, &job->problem, job->variants.glob, &named, &error) != ASSAY_OK)
        return false;
    *variant = named;
    return true;
}

static pass_step serve_candidate(job_pass *pass) {
    assay_judge *judge = pass->server->judge;
    const assay_problem *problem = &pass->request->job.problem;
    const int candidate = pass->position.candidate;
    assay_message message = {0};
    assay_finding *finding = &message.finding;
    /* This name stands if the backend dies before it gives one. */
    ASSAY_WRITE(finding->variant.name, "candidate%d", candidate);
    publish_variant(pass, finding);

    if (pass->request->job.variants.tries_name_first && find_by_name(pass, &finding->variant))
        return run_last_variant(pass, &message);
    assay_error error;
    assay_status status = assay_judge_candidate(judge, problem, candidate, &finding->variant, &error);
    const bool is_past_usual = status == ASSAY_UNSUPPORTED || (status == ASSAY_OK && finding->variant.is_extra);
    if (is_past_usual && find_by_name(pass, &finding->variant)) return run_last_variant(pass, &message);
    if (status == ASSAY_OK && assay_is_past_chosen(&pass->request->job.variants, &finding->variant)) {
        if (!pass->passed_over) pass->passed_over = "no usual variant takes it; --variants all tries more";
        return LIST_ENDED;
    }
    if (status == ASSAY_OK && needs_look_ahead(pass, &finding->variant)) {
        if (!look_ahead(pass)) return CANNOT_GO_ON;
        /* A backend may expect to prepare the variant that it named last. */
        status = assay_judge_candidate(judge, problem, candidate, &finding->variant, &error);
    }
    pass->previous = finding->variant;

    if (status == ASSAY_OK) return run_variant(pass, &message);
    if (status == ASSAY_UNSUPPORTED) {
        if (!pass->declined[0] && !pass->passed_over)
            ASSAY_WRITE(pass->declined, "%s", error.message[0] ? error.message : "the backend gave no reason");
        return LIST_ENDED;
    }
    const assay_outcome outcome = status == ASSAY_NO_MEMORY ? ASSAY_SKIPPED : ASSAY_ERROR;
    assay_verdict_without_checks(&finding->verdict, outcome, "listing variants fails", error.message);
    return send_finding(pass, &message, true);
}

static void send_done(const job_pass *pass) {
    assay_message message = {.kind = ASSAY_DONE};
    assay_verdict *verdict = &message.finding.verdict;
    if (pass->request->job.variants.kind == ASSAY_INDEX && pass->position.taken > 0)
        ASSAY_WRITE(verdict->detail, "only %lld variants take it, and --variants counts from 0",
                    (long long)pass->position.taken);
    else if (pass->passed_over && pass->declined[0])
        ASSAY_WRITE(verdict->detail, "%s; others said: %s", pass->passed_over, pass->declined);
    else ASSAY_WRITE(verdict->detail, "%s", pass->passed_over ? pass->passed_over : pass->declined);
    pass->server->status->stage = ASSAY_BETWEEN_VARIANTS;
    pass->server->send(pass->server->context, &message);
}

static void serve_trivial_case(const assay_server *server) {
    assay_message message = {.kind = ASSAY_DONE};
    assay_verdict *failure = &message.finding.verdict;
    if (!assay_run_trivial_case(server->judge, failure)) {
        message.kind = failure->device_lost ? ASSAY_DYING : ASSAY_FOUND;
        server->send(server->context, &message);
        if (failure->device_lost) return;
        message.kind = ASSAY_DONE;
    }
    server->send(server->context, &message);
}

void assay_serve(const assay_server *server, const assay_request *request) {
    if (request->kind == ASSAY_RUN_TRIVIAL_CASE) {
        serve_trivial_case(server);
        return;
    }
    if (request->takes_turns) assay_judge_begin_sharing(server->judge, ASSAY_TURNS_FD);
    job_pass pass = {.server = server, .request = request, .position = request->start};
    pass_step step = serve_candidate(&pass);
    while (step == NEXT_CANDIDATE) {
        pass.position.candidate++;
        step = serve_candidate(&pass);
    }
    if (step != LIST_ENDED) return;
    assay_judge_end_sharing(server->judge);
    send_done(&pass);
}

void assay_server_open(assay_server *server, const assay_backend *backend, const assay_setup *setup) {
    /* Large arrays come and go with every check; keeping their pages saves the faults. */
    mallopt(M_MMAP_THRESHOLD, 1 << 25);
    mallopt(M_TRIM_THRESHOLD, 1 << 28);
    assay_message message = {.kind = ASSAY_READY};
    assay_backend_identity *identity = &message.ready;
    assay_error error = {""};
    assay_status status;
    if (backend->name && strlen(backend->name) >= sizeof identity->name)
        status = ASSAY_FAIL(&error, ASSAY_FAILED, "its name is longer than the limit of %zu bytes",
                            sizeof identity->name - 1);
    else
        status =
            assay_judge_open(backend, setup, &server->status->progress, &server->judge, &identity->environment, &error);
    if (status != ASSAY_OK) {
        refuse(server, status, &error);
        return;
    }
    ASSAY_WRITE(identity->name, "%s", backend->name);
    identity->sharing_processes = backend->sharing_processes;
    server->send(server->context, &message);
}
