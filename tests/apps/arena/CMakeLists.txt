tickback_test(town SOURCES town_test.cpp LINK arena_town arena_navigation)
tickback_test(culling SOURCES culling_test.cpp LINK arena)
tickback_test(rules SOURCES blocking_test.cpp match_test.cpp rules_test.cpp spawn_test.cpp supplies_test.cpp talk_test.cpp LINK arena)
tickback_test(arena SOURCES exactness_test.cpp screen_witness.cpp worlds_test.cpp LINK arena)
# It replaces operator new, so it has a program to itself.
tickback_test(allocation SOURCES allocation_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp LINK arena)
