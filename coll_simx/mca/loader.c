/* mca_coll_simx.so, which is all that Open MPI sees at first. The rest of simx is linked to one Open MPI: in another it
 * would fail to load, or bring a second one into the process. This file uses no symbol of Open MPI's, so it loads in
 * any version, and fetches the rest only in the right one. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#include "mca/compat.h"
#include "mca/output.h"

extern mca_coll_base_component_t mca_coll_simx_component;
static void* library;

/* Python keeps Open MPI out of the global scope, so this asks the library that has called. */
static const char* identity_of(const void* caller) {
    Dl_info place;
    void* const opal = dladdr(caller, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const char* const identity = dlsym(opal, "opal_version_string");
    if (opal) dlclose(opal);
    return identity ? identity : "unknown";
}

/* It lies beside this file, which may have been found through a link. */
static void* open_library(void) {
    Dl_info place;
    char own[PATH_MAX], path[PATH_MAX + sizeof "libsimx.so"] = "libsimx.so";
    if (dladdr(&library, &place) && realpath(place.dli_fname, own))
        snprintf(path, sizeof path, "%.*s/libsimx.so", (int)(strrchr(own, '/') - own), own);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static int load(void) {
    const char* const running = identity_of(__builtin_return_address(0));
    if (strcmp(running, SIMX_OMPI_IDENTITY) != 0) {
        simx_step_aside("loaded into Open MPI %s", running);
        return OMPI_ERR_NOT_AVAILABLE;
    }
    if (!library) library = open_library();
    const mca_coll_base_component_t* const component = library ? dlsym(library, "simx_component") : NULL;
    if (!component) {
        simx_step_aside("cannot be loaded here (%s)", dlerror());
        return OMPI_ERR_NOT_AVAILABLE;
    }
    mca_coll_simx_component = *component;
    return component->collm_version.mca_register_component_params();
}

__attribute__((destructor)) static void unload(void) {
    if (library) dlclose(library);
}

__attribute__((visibility("default"))) mca_coll_base_component_t mca_coll_simx_component = {
    .collm_version = {SIMX_COLL_API_VERSION, .mca_component_name = "simx", .mca_register_component_params = load}};
