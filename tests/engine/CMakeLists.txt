# It replaces operator new, so it has a program to itself.
tickback_test(engine SOURCES engine_test.cpp ../support/allocations.cpp ../support/duel.cpp
              LINK tickback::lab Sodium::Sodium)
