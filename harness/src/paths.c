#include "paths.h"
#include <assay/arithmetic.h>
#include <assay/text.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

assay_path assay_path_in(const char *folder, const char *name) {
    assay_path path;
    ASSAY_WRITE(path.text, "%s/%s", folder, name);
    return path;
}

assay_path assay_installed(const char *relative) {
    Dl_info library;
    assay_path own = {"."};
    if (dladdr((void *)assay_installed, &library) && !realpath(library.dli_fname, own.text))
        ASSAY_WRITE(own.text, "%s", library.dli_fname);
    return assay_path_in(dirname(dirname(own.text)), relative);
}

const assay_builtin *assay_builtin_at(int index) {
    static const assay_builtin builtins[] = {{"cudnn", "CUDA 12.9 or later and cuDNN 9"},
                                             {"slow", "CUDA 12.9 or later"},
                                             {"cublaslt", "CUDA 12.9 or later"},
                                             {"dispatch", "CUDA 12.9 or later and cuDNN 9"},
                                             {"host", "nothing"}};
    return index < ASSAY_COUNT(builtins) ? &builtins[index] : NULL;
}

assay_status assay_find_backend(const char *given, assay_path *path, assay_error *error) {
    if (strpbrk(given, "/."))
        return realpath(given, path->text)
                   ? ASSAY_OK
                   : ASSAY_FAIL(error, ASSAY_INVALID, "--backend %.300s: %s", given, strerror(errno));
    char file[128], names[128] = "";
    const assay_builtin *builtin = NULL;
    for (int i = 0; assay_builtin_at(i); i++) {
        ASSAY_APPEND(names, "%s, ", assay_builtin_at(i)->name);
        if (strcasecmp(given, assay_builtin_at(i)->name) == 0) builtin = assay_builtin_at(i);
    }
    ASSAY_WRITE(file, "lib/assay/%s.so", builtin ? builtin->name : given);
    *path = assay_installed(file);
    if (access(path->text, F_OK) == 0) return ASSAY_OK;
    if (builtin)
        return ASSAY_FAIL(error, ASSAY_FAILED, "%s is not in this build of Assay: building it needs %s", builtin->name,
                          builtin->needs);
    return ASSAY_FAIL(error, ASSAY_INVALID,
                      "unknown backend %.100s; give one of %sor the path of a plugin or a Python file", given, names);
}

assay_status assay_make_folder(const char *path, assay_error *error) {
    assay_path part;
    for (size_t end = 0; end < strlen(path);) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        ASSAY_WRITE(part.text, "%.*s", (int)end, path);
        if (mkdir(part.text, 0777) != 0 && errno != EEXIST)
            return ASSAY_FAIL(error, ASSAY_INVALID, "cannot make the folder %.300s: %s", part.text, strerror(errno));
    }
    return ASSAY_OK;
}

assay_status assay_make_new_folder(const char *label, assay_path *folder, assay_error *error) {
    char name[96], now[32];
    strftime(now, sizeof now, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    ASSAY_WRITE(name, "%.40s-%s", label, now);
    for (char *c = name; *c; c++) *c = isalnum((unsigned char)*c) ? *c : '-';
    ASSAY_TRY(assay_make_folder("assay-results", error));
    for (int n = 1;; n++) {
        ASSAY_WRITE(folder->text, n == 1 ? "assay-results/%s" : "assay-results/%s-%d", name, n);
        if (mkdir(folder->text, 0777) == 0) return ASSAY_OK;
        if (errno != EEXIST)
            return ASSAY_FAIL(error, ASSAY_INVALID, "cannot make the folder %.300s: %s", folder->text, strerror(errno));
    }
}

assay_status assay_replace_file(const char *folder, const char *name, void (*write)(const void *context, FILE *to),
                                const void *context, assay_error *error) {
    const assay_path path = assay_path_in(folder, name);
    assay_path draft = path;
    ASSAY_APPEND(draft.text, ".part");
    FILE *file = fopen(draft.text, "we");
    if (file) write(context, file);
    const bool written = file && !ferror(file);
    if (file && fclose(file) == 0 && written && rename(draft.text, path.text) == 0) return ASSAY_OK;
    assay_say(error, "cannot write %.300s: %s", path.text, strerror(errno));
    unlink(draft.text);
    return ASSAY_FAILED;
}
