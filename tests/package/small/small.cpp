// The least program that needs a library.
#include <tickback/math.hpp>

int main() { return tb::length({3, 4, 0}) == 5 ? 0 : 1; }
