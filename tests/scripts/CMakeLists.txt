find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME Scripts.CheckLayers
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_layers_test.py)
