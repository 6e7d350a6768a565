// The component's own libstdc++ reserves memory for exceptions, and would leak it each time Open MPI unloads simx.
// Being hidden and weak, the function that frees it is null where the library is the program's.
namespace __gnu_cxx {                                               // NOLINT(bugprone-reserved-identifier)
[[gnu::weak, gnu::visibility("hidden")]] void __freeres() noexcept; // NOLINT(bugprone-reserved-identifier)
}

[[gnu::destructor]] static void free_exception_reserve() {
    if (__gnu_cxx::__freeres) __gnu_cxx::__freeres();
}
