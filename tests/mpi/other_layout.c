/* Preloaded, this makes Open MPI pass for a build in which the class that TEST_CLASS names is larger. */
#include <dlfcn.h>

#include "opal/class/opal_object.h"

__attribute__((constructor)) static void enlarge(void) {
    opal_class_t* const class = dlsym(RTLD_DEFAULT, getenv("TEST_CLASS"));
    class->cls_sizeof += 64;
}
