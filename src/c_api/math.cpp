#include "c_api/values.hpp"

using namespace tb::c;

float tb_sin(float degrees) { return tb::sin_cos(degrees).sin; }

float tb_cos(float degrees) { return tb::sin_cos(degrees).cos; }

float tb_atan2(float y, float x) { return tb::atan2_degrees(y, x); }

tb_vec3 tb_forward(tb_angles angles) { return to_c(tb::forward(from_c(angles))); }

tb_vec3 tb_right(tb_angles angles) { return to_c(tb::right(from_c(angles))); }

tb_angles tb_angles_of(tb_vec3 direction) { return to_c(tb::angles_of(from_c(direction))); }

tb_quat tb_rotation(tb_vec3 axis, float degrees) { return to_c(tb::rotation(from_c(axis), degrees)); }

tb_vec3 tb_rotate(tb_quat by, tb_vec3 v) { return to_c(tb::rotate(from_c(by), from_c(v))); }
