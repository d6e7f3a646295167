tickback_test(gltf SOURCES gltf_test.cpp LINK tickback::gltf)
