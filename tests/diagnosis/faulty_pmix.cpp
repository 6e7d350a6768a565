// Preloaded, this makes the PMIx function that FAULTY_PMIX names time out for simx's keys.
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

template <class... Arguments>
int pass_on(const char* function, const char* key, Arguments... arguments) {
    constexpr int timed_out = -24;
    const char* const faulty = std::getenv("FAULTY_PMIX");
    if (faulty && std::string_view(faulty) == function && key && std::string_view(key).starts_with("coll.simx")) {
        std::fprintf(stderr, "%s timed out\n", function);
        return timed_out;
    }
    // Open MPI 4.1 loads PMIx where RTLD_NEXT may not see it.
    void* const library = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD);
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, function))(arguments...);
}

} // namespace

extern "C" int PMIx_Put(uint8_t scope, const char* key, void* value) {
    return pass_on("PMIx_Put", key, scope, key, value);
}

extern "C" int PMIx_Get(const void* process, const char* key, const void* options, size_t count, void** value) {
    return pass_on("PMIx_Get", key, process, key, options, count, value);
}
