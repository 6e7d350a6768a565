// The target of `make fuzz`.
#include "properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    rules_test::parses_soundly({data, size});
    return 0;
}
