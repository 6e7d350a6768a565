#include "mca/parameters.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "mca/devices.h"
#include "opal/mca/base/mca_base_pvar.h"
#include "opal/mca/base/mca_base_vari.h"

enum { NAME_SIZE = 96, TEXT_SIZE = 512, MOST_ALGORITHMS = 16 };

static const mca_base_component_t* component;
static const char environment_prefix[] = "OMPI_MCA_coll_simx_";

__attribute__((format(printf, 3, 4))) static void append(char* text, size_t size, const char* format, ...) {
    const size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, size - used, format, values);
    va_end(values);
}

static void refuse(const char* name, const char* given, const char* choices) {
    if (!simx_state.refusal[0])
        append(simx_state.refusal, sizeof simx_state.refusal, "coll_simx_%s cannot be \"%.64s\"; give %s", name, given,
               choices);
}

/* Returns the text that the user gave, or null. Open MPI's own conversion takes "abc" for 0 and "1.5M" for 1. */
static const char* add(const char* name, const char* help, mca_base_var_type_t type, mca_base_var_enum_t* values,
                       mca_base_var_info_lvl_t level, bool writable, void* storage) {
    mca_base_component_var_register(component, name, help, type, values, 0, writable ? MCA_BASE_VAR_FLAG_SETTABLE : 0,
                                    level, writable ? MCA_BASE_VAR_SCOPE_ALL_EQ : MCA_BASE_VAR_SCOPE_READONLY, storage);
    char variable[2 * NAME_SIZE];
    snprintf(variable, sizeof variable, "%s%s", environment_prefix, name);
    const mca_base_var_t* var = NULL;
    mca_base_var_get(mca_base_var_find(NULL, "coll", "simx", name), &var);
    if (var && var->mbv_source == MCA_BASE_VAR_SOURCE_SET) return NULL; /* written through MPI_T */
    const mca_base_var_file_value_t* const line = var ? var->mbv_file_value : NULL;
    const bool overridden = line && var->mbv_source == MCA_BASE_VAR_SOURCE_OVERRIDE;
    return getenv(variable) && !overridden ? getenv(variable) : line ? line->mbvfv_value : NULL;
}

static uint64_t checked_size(const char* name, const char* given, uint64_t most, const char* choices) {
    uint64_t value = 0;
    if (strcasecmp(given, "auto") == 0 && strstr(choices, "automatic")) return SIMX_AUTO;
    if (!simx_parse_size(given, &value) || value > most) refuse(name, given, choices);
    return value;
}

static void add_switch(const char* name, const char* help, bool* storage) {
    static const char* const spellings[] = {"0", "1", "false", "true", "no", "yes", "off", "on", "disabled", "enabled"};
    *storage = false;
    const char* const given = add(name, help, MCA_BASE_VAR_TYPE_BOOL, NULL, OPAL_INFO_LVL_2, false, storage);
    for (size_t i = 0; given && i < sizeof spellings / sizeof *spellings; ++i) {
        if (strcasecmp(given, spellings[i]) != 0) continue;
        *storage = i % 2;
        return;
    }
    if (given) refuse(name, given, "0 or 1");
}

static void add_algorithm(simx_collective collective) {
    mca_base_var_enum_value_t values[MOST_ALGORITHMS] = {{SIMX_AUTO, "auto"}};
    char name[NAME_SIZE], help[TEXT_SIZE], choices[TEXT_SIZE] = "one of auto";
    int count = 1;
    for (const char* known; (known = simx_algorithm_name(collective, count)); ++count) {
        values[count] = (mca_base_var_enum_value_t){count, known};
        append(choices, sizeof choices, ", %s", known);
    }
    values[count++] = (mca_base_var_enum_value_t){SIMX_NONE, "none"};
    append(choices, sizeof choices, ", none");

    snprintf(name, sizeof name, "%s_algorithm", simx_collective_name(collective));
    snprintf(help, sizeof help,
             "Algorithm for %s in all three forms: auto follows the rules, and none leaves the blocking form to the "
             "component below",
             simx_collective_name(collective));
    mca_base_var_enum_t* names = NULL;
    if (mca_base_var_enum_create(name, values, &names) != OPAL_SUCCESS) return;
    const char* const given =
        add(name, help, MCA_BASE_VAR_TYPE_INT, names, OPAL_INFO_LVL_5, true, &simx_state.forced[collective].algorithm);
    int value = 0;
    if (given && names->value_from_string(names, given, &value) != OPAL_SUCCESS) refuse(name, given, choices);
    OBJ_RELEASE(names);
}

/* An option exists only where an algorithm has it, and its help names those algorithms. */
static void add_option(simx_collective collective, const char* option, const char* meaning,
                       bool (*has_option)(simx_collective, int), uint64_t most, const char* choices, int* storage) {
    char name[NAME_SIZE], help[TEXT_SIZE], users[TEXT_SIZE] = "";
    for (int algorithm = 1; simx_algorithm_name(collective, algorithm); ++algorithm)
        if (has_option(collective, algorithm))
            append(users, sizeof users, "%s%s", users[0] ? ", " : "", simx_algorithm_name(collective, algorithm));
    if (!users[0]) return;
    snprintf(name, sizeof name, "%s_%s", simx_collective_name(collective), option);
    snprintf(help, sizeof help, "%s; 0 is automatic. Used by: ", meaning);
    append(help, sizeof help, "%s", users);
    const char* const given = add(name, help, MCA_BASE_VAR_TYPE_INT, NULL, OPAL_INFO_LVL_6, true, storage);
    if (given) *storage = (int)checked_size(name, given, most, choices);
}

static void add_collective(simx_collective collective) {
    simx_forced* const forced = &simx_state.forced[collective];
    *forced = (simx_forced){SIMX_AUTO, SIMX_AUTO, SIMX_AUTO};
    add_algorithm(collective);
    add_option(collective, "segment_size", "Bytes that an algorithm handles at a time", simx_algorithm_has_segment_size,
               SIMX_MAX_SEGMENT, "a number of bytes up to 64MiB, such as 4096 or 64k, or 0 for automatic",
               &forced->segment_size);
    add_option(collective, "radix", "Peers per step, which is a tree's fan-out or the number of chains or lanes",
               simx_algorithm_has_radix, SIMX_MAX_RADIX, "a whole number up to 1024, or 0 for automatic",
               &forced->radix);
}

static void add_path(const char* name, const char* help, char** storage) {
    *storage = NULL;
    add(name, help, MCA_BASE_VAR_TYPE_STRING, NULL, OPAL_INFO_LVL_3, false, (void*)storage);
}

/* The parameter is a text, and is read with integers. Reading a double would raise floating-point flags, and follow the
 * program's locale. */
static void add_timeout(void) {
    enum { SECOND = 1000000000 };
    static char* text;
    text = "0";
    add("timeout", "Seconds after which a waiting rank says, once, what it waits for; 0 is never",
        MCA_BASE_VAR_TYPE_STRING, NULL, OPAL_INFO_LVL_2, false, (void*)&text);
    const char *const given = text ? text : "", *next = given;
    uint64_t seconds = 0, nanoseconds = 0;
    for (; isdigit((unsigned char)*next) && seconds < SECOND; ++next) seconds = 10 * seconds + (*next - '0');
    if (*next == '.')
        for (uint64_t unit = SECOND / 10; isdigit((unsigned char)*++next); unit /= 10)
            nanoseconds += unit * (*next - '0');
    simx_state.settings.timeout = seconds * SECOND + nanoseconds;
    if (!strpbrk(given, "0123456789") || (*next && strcmp(next, "s") != 0))
        refuse("timeout", given, "a number of seconds, such as 60 or 0.5, or 0");
}

static void add_devices(void) {
    static const mca_base_var_enum_value_t values[] = {{SIMX_DETECT_DEVICES, "auto"},
                                                       {SIMX_HOST_MEMORY_ONLY, "none"},
                                                       {SIMX_ASSUME_UNKNOWN_DEVICES, "unknown"},
                                                       {0, NULL}};
    mca_base_var_enum_t* names = NULL;
    int value = simx_state.devices_wish = SIMX_DETECT_DEVICES;
    if (mca_base_var_enum_create("devices", values, &names) != OPAL_SUCCESS) return;
    const char* const given = add("devices",
                                  "Whether buffers may lie in a GPU: auto finds out, none promises host memory, and "
                                  "unknown assumes a GPU that only the PML knows",
                                  MCA_BASE_VAR_TYPE_INT, names, OPAL_INFO_LVL_3, false, &simx_state.devices_wish);
    if (given && names->value_from_string(names, given, &value) != OPAL_SUCCESS)
        refuse("devices", given, "auto, none or unknown");
    OBJ_RELEASE(names);
}

static void add_general_parameters(void) {
    simx_settings* const settings = &simx_state.settings;
    simx_state.priority = 45;
    const char* given =
        add("priority", "Priority among the coll components, from 0 to 100; a negative one turns simx off",
            MCA_BASE_VAR_TYPE_INT, NULL, OPAL_INFO_LVL_1, false, &simx_state.priority);
    if (given) checked_size("priority", given + (given[0] == '-'), INT_MAX, "a whole number from 0 to 100, or -1");

    simx_state.verbose = 0;
    given = add("verbose", "From 1 up, say in one line at start-up that simx is on, and what it will use",
                MCA_BASE_VAR_TYPE_INT, NULL, OPAL_INFO_LVL_1, false, &simx_state.verbose);
    if (given) checked_size("verbose", given + (given[0] == '-'), INT_MAX, "a whole number, such as 0 or 1");

    settings->shared_memory_limit = (size_t)32 << 20;
    given = add("shared_memory_limit", "The most bytes of shared memory that one process holds; 0 turns it off",
                MCA_BASE_VAR_TYPE_SIZE_T, NULL, OPAL_INFO_LVL_4, false, &settings->shared_memory_limit);
    if (given)
        settings->shared_memory_limit = checked_size("shared_memory_limit", given, (uint64_t)64 << 30,
                                                     "a number of bytes up to 64GiB, such as 32MiB, or 0");

    add_timeout();
    add_devices();
    add_path("rules_file", "A file of rules that take precedence over the built-in ones",
             (char**)&settings->rules_file);
    add_switch("report", "Print at finalize which algorithm served which calls", &settings->report);
    add_path("report_file", "Also write the report to this file, as JSON; it turns the report on",
             &simx_state.report_file);
    if (simx_state.report_file && simx_state.report_file[0]) settings->report = true;
    add_switch("check", "Compare each call across the ranks, and name a mismatch", &settings->check);
    add_switch("trace", "Print each message that a call sends or expects", &settings->trace);
    add_switch("progress_thread", "Advance pending calls while the program is outside MPI; needs MPI_THREAD_MULTIPLE",
               &simx_state.progress_thread);
    add_switch("reproducible", "Give reductions the same bits whatever the placement, form, count and tuning",
               &settings->reproducible);
}

/* Open MPI ignores a parameter that nobody has registered. */
static void refuse_unknown_names(void) {
    for (char** variable = environ; *variable && !simx_state.refusal[0]; ++variable) {
        if (strncmp(*variable, environment_prefix, sizeof environment_prefix - 1) != 0) continue;
        const char* const start = *variable + sizeof environment_prefix - 1;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
        if (mca_base_var_find(NULL, "coll", "simx", name) < 0)
            append(
                simx_state.refusal, sizeof simx_state.refusal,
                "there is no parameter coll_simx_%s; the choices are priority, verbose, shared_memory_limit, "
                "rules_file, report, report_file, check, timeout, trace, progress_thread, reproducible, devices, and a "
                "collective's name "
                "with _algorithm and, "
                "where its algorithms have one, _segment_size or _radix (see ompi_info --param coll simx --level 9)",
                name);
    }
}

/* The component below knows nothing of reproducibility. */
static void refuse_foreign_reductions(void) {
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) {
        if (!simx_has(collective, SIMX_REDUCES) || simx_state.forced[collective].algorithm != SIMX_NONE) continue;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s_algorithm", simx_collective_name(collective));
        refuse(name, "none", "auto, or turn coll_simx_reproducible off");
    }
}

static int read_counter(const mca_base_pvar_t* pvar, void* value, void* object) {
    (void)object;
    const simx_counter counter = (simx_counter)(uintptr_t)pvar->ctx;
    *(unsigned long long*)value = simx_state.process ? simx_process_counter(simx_state.process, counter) : 0;
    return OMPI_SUCCESS;
}

static void add_counter(simx_counter counter, const char* name, const char* help) {
    mca_base_component_pvar_register(component, name, help, OPAL_INFO_LVL_4, MCA_BASE_PVAR_CLASS_COUNTER,
                                     MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG, NULL, MCA_BASE_VAR_BIND_NO_OBJECT,
                                     MCA_BASE_PVAR_FLAG_READONLY | MCA_BASE_PVAR_FLAG_CONTINUOUS, read_counter, NULL,
                                     NULL, (void*)(uintptr_t)counter);
}

int simx_register_parameters(const mca_base_component_t* own) {
    component = own;
    simx_state.refusal[0] = '\0';
    add_general_parameters();
    for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) add_collective(collective);
    refuse_unknown_names();
    if (simx_state.settings.reproducible) refuse_foreign_reductions();

    add_counter(SIMX_MESSAGES, "messages", "Messages that this process's algorithms have sent, by any transport");
    add_counter(SIMX_SHARED_MESSAGES, "shared_messages",
                "Those of the messages that went through simx's shared memory");
    add_counter(SIMX_RECEIVES, "receives", "Messages that this process's algorithms have waited for");
    add_counter(SIMX_BYTES_MOVED, "bytes_moved", "Bytes that this process's algorithms have sent and received");
    add_counter(SIMX_FALLBACKS, "fallbacks", "Calls in which a forced algorithm could not apply");
    return OMPI_SUCCESS;
}
