#include "sim/step/trace_reports.hpp"

#include <gtest/gtest.h>

#include <tickback/random.hpp>

#include "protocol/compression/motley.hpp"

namespace tb {
namespace {

struct CheckingTracer final : Tracer {
  void on_ray(const Cast& /*cast*/) override { ADD_FAILURE() << "a report is not a cast"; }
  void on_reported_ray(const TracedRay& ray) override {
    ++rays;
    EXPECT_EQ(std::tuple(ray.side, ray.shooter.seat, ray.is_reported),
              std::tuple(TracedRay::Side::client, 1, true));
    EXPECT_LE(ray.tick.number, 1000 + 4 * 128);
  }
  void on_correction(const Difference& difference) override {
    ++corrections;
    EXPECT_EQ(difference.client.seat, 1);
    EXPECT_TRUE(difference.field.differs(difference.predicted, difference.actual));
    for (std::size_t i = 0; i < difference.layout.size(); ++i)
      EXPECT_LE(difference.actual[i], difference.layout.scalars[i].largest);
  }

  int rays = 0, corrections = 0;
};

TEST(TraceReports, WhateverAClientSendsNamesOnlyItselfAndWhatExists) {
  const TypeRegistry registry = test::motley_registry(1);
  const Slots slots = Slots::create(registry, 2).value();
  const ReportReader reader(slots, ClientId{1}, Tick{1000}, TickRate{128});
  CheckingTracer tracer;
  Random random(1);
  int refused = 0;
  for (int i = 0; i < 200'000; ++i) {
    // Most bytes are zero, so that ids and indices are often in range.
    std::vector<std::uint8_t> bytes(random.below(64));
    for (std::uint8_t& byte : bytes)
      byte = random.below(3) == 0 ? static_cast<std::uint8_t>(random.next()) : 0;
    BitReader in(bytes);
    refused += (i % 2 == 0 ? reader.read_shot(in, tracer) : reader.read_correction(in, tracer)) ? 0 : 1;
  }
  EXPECT_GT(tracer.rays, 50);
  EXPECT_GT(tracer.corrections, 0);
  EXPECT_GT(refused, 100'000);
}

}  // namespace
}  // namespace tb
