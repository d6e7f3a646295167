tickback_test(inspector SOURCES inspection_test.cpp LINK inspector tickback::host tickback::lab tickback::projectile tickback::world)
