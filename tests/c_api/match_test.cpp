#include <cmath>

#include "c_api/skirmish.hpp"

namespace skirmish {
namespace {

const std::uint8_t* bytes_of(const char* text) { return reinterpret_cast<const std::uint8_t*>(text); }

struct Score {
  int seen = 0, judged = 0;
  std::uint64_t hash = 0;

  friend bool operator==(const Score&, const Score&) = default;
};

Score duel_in_the_lab(const Defs& defs, tb_rewind rewind = TB_REWIND_EXACT) {
  Context tb;
  Side judge;
  std::array<Side, 2> gunners{{{.aims = true}, {.aims = true}}};
  tb_server_config config = server_config(judge);
  config.rewind = rewind;
  tb_lab lab{};
  tb_server server{};
  const tb_lab_config seeded{sizeof seeded, 1};
  tb_lab_create(tb, tb.create(defs.game), &config, &seeded, &lab);
  tb_lab_server(tb, lab, &server);
  for (Side& gunner : gunners) {
    const tb_client_config setup = client_config(gunner);
    const tb_seat near = seat();
    const tb_seat far = seat(200 * ms, 0.1);
    tb_client client{};
    tb_lab_add(tb, lab, &setup, &near, &client);
    tb_lab_reseat(tb, lab, client, &far);
  }
  EXPECT_EQ(tb_lab_run_until_playing(tb, lab), TB_OK);
  tb_lab_run(tb, lab, 10 * TB_SECOND);
  tb_lab_finish(tb, lab);
  tb_shot_totals totals{sizeof totals};
  tb_lab_shots(tb, lab, &totals);
  EXPECT_EQ(totals.screen_hits, static_cast<std::uint64_t>(gunners[0].hits + gunners[1].hits));
  EXPECT_EQ(totals.disagreements > 0, rewind == TB_REWIND_OFF);
  return {gunners[0].hits + gunners[1].hits, judge.hits, info_of(tb, server).state_hash};
}

TEST(CLab, WhatWasSeenIsWhatIsHit) {
  const Score exact = duel_in_the_lab({});
  EXPECT_GT(exact.seen, 30);
  EXPECT_EQ(exact.judged, exact.seen);
  const Score unwound = duel_in_the_lab({}, TB_REWIND_OFF);
  EXPECT_LT(unwound.judged, unwound.seen / 2);
}

TEST(CLab, DeclaredShapesPlayAsTheCallbackDoes) {
  Defs declared;
  const tb_shape_def ball{sizeof ball, {.shape = TB_SHAPE_SPHERE, .radius = 16}, "position"};
  declared.types[player_type].hitboxes = nullptr;
  declared.types[player_type].shapes = &ball;
  declared.types[player_type].shape_count = 1;
  EXPECT_EQ(duel_in_the_lab(declared), duel_in_the_lab({}));
}

std::vector<std::string> step_faults_of(const Defs& defs) {
  Context tb;
  Side judge, twin, gunner;
  const tb_server_config server_setup = server_config(judge);
  const tb_lab_config checking{.size = sizeof checking, .check_steps = true, .twin_user = &twin};
  const tb_client_config client_setup = client_config(gunner);
  const tb_seat near = seat();
  tb_lab lab{};
  tb_client client{};
  tb_lab_create(tb, tb.create(defs.game), &server_setup, &checking, &lab);
  tb_lab_add(tb, lab, &client_setup, &near, &client);
  tb_lab_run(tb, lab, TB_SECOND);
  std::vector<std::string> lines;
  tb_step_fault fault{};
  for (std::uint32_t i = 0; tb_lab_step_fault(tb, lab, i, &fault) == TB_OK; ++i)
    lines.emplace_back(fault.line);
  return lines;
}

TEST(CLab, NamesAFieldThatDependsOnMoreThanTheStep) {
  EXPECT_TRUE(step_faults_of({}).empty());
  Defs flawed;
  flawed.game.step = [](tb_context* tb, tb_step step, void* user) {
    Player me{};
    tb_row row{};
    if (tb_step_next_entity(tb, step, player_type, &row, &me, sizeof me) != TB_OK) return;
    me.cooldown = ++static_cast<Side*>(user)->hits % 7;
    tb_step_set(tb, step, player_type, row.entity, &me, sizeof me);
  };
  const std::vector<std::string> lines = step_faults_of(flawed);
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_NE(lines[0].find("cooldown is not deterministic"), std::string::npos) << lines[0];
}

Score duel_with_a_leaver(bool pulls) {
  Context tb;
  Defs defs;
  if (pulls) defs.game = {.size = sizeof defs.game, .types = defs.game.types, .type_count = type_count};
  defs.game.begin = nullptr;
  Match match(tb, tb.create(defs.game), [](tb_server_config& config) {
    config.level = bytes_of("yard");
    config.level_size = 4;
  });
  match.pulls = pulls;
  for (int i = 0; i < 3; ++i) match.add();
  match.sides[0].aims = match.sides[1].aims = true;
  match.run(2 * TB_SECOND);
  tb_client_leave(tb, match.clients[2]);
  match.run(3 * TB_SECOND);
  EXPECT_EQ(match.sides[0].level, "yard");
  EXPECT_EQ(match.judge.leavers, std::vector{TB_REASON_LEFT});
  return {match.sides[0].hits + match.sides[1].hits, match.judge.hits, info_of(tb, match.server).state_hash};
}

TEST(CPull, GivesTheSameMatchAsCallbacks) {
  const Score called = duel_with_a_leaver(false);
  EXPECT_GT(called.judged, 10);
  EXPECT_EQ(duel_with_a_leaver(true), called);
}

struct CMatch : testing::Test {
  CMatch() {
    match.add([](tb_client_config& config) { config.name = "Ada"; });
    match.add();
    match.run(TB_SECOND);
    for (const tb_client_id owner : {tb_client_id{0}, tb_client_id{1}}) {
      tb_row row{};
      tb_server_next_owned(tb, server, player_type, owner, &row, &player, sizeof player);
      players.push_back(row.entity);
    }
  }

  tb_view view_of(std::size_t client) {
    tb_view view{};
    tb_client_view(tb, match.clients[client], &view);
    return view;
  }
  bool sees(std::size_t client, tb_entity_id id) {
    return tb_view_find(tb, view_of(client), player_type, id, &player, sizeof player) == TB_OK;
  }

  Context tb;
  Defs defs;
  Match match{tb, tb.create(defs.game)};
  tb_server server = match.server;
  std::vector<tb_entity_id> players;
  Player player{};
};

TEST_F(CMatch, MessagesGoBothWays) {
  const Chat hello{{"hello"}};
  const Chat psst{{"psst"}};
  EXPECT_EQ(tb_client_send(tb, match.clients[1], chat_type, &hello, sizeof hello), TB_OK);
  tb_server_broadcast(tb, server, chat_type, &hello, sizeof hello);
  tb_server_send(tb, server, chat_type, 1, &psst, sizeof psst);
  match.run(200 * ms);
  EXPECT_EQ(match.judge.heard, std::vector<std::string>{"1: hello"});
  EXPECT_EQ(match.sides[0].heard, std::vector<std::string>{"hello"});
  EXPECT_EQ(match.sides[1].heard, (std::vector<std::string>{"hello", "psst"}));
}

TEST_F(CMatch, AnEffectRunsOnBothEndsWithoutACorrection) {
  const std::uint64_t corrections = info_of(tb, match.clients[0]).corrections;
  const Shove shove{64};
  EXPECT_EQ(tb_server_apply(tb, server, shove_type, 0, &shove, sizeof shove), TB_OK);
  match.run(500 * ms);
  EXPECT_EQ(match.judge.shoves_that_stood, 1);
  EXPECT_EQ(match.sides[0].shoves_that_stood, 0);
  tb_server_find(tb, server, player_type, players[0], &player, sizeof player);
  EXPECT_EQ(player.position.z, 64);
  EXPECT_EQ(info_of(tb, match.clients[0]).corrections, corrections);
}

TEST_F(CMatch, ANewTuningIsPredictedWithoutACorrection) {
  Tuning tuning{100};
  const std::uint64_t corrections = info_of(tb, match.clients[0]).corrections;
  tb_server_retune(tb, server, &tuning, sizeof tuning);
  tb_server_tuning(tb, server, &tuning, sizeof tuning);
  EXPECT_EQ(tuning.speed, 320);
  match.run(2 * TB_SECOND);
  tb_client_tuning(tb, match.clients[0], &tuning, sizeof tuning);
  EXPECT_EQ(tuning.speed, 100);
  EXPECT_EQ(info_of(tb, match.clients[0]).corrections, corrections);
}

TEST_F(CMatch, ACorrectionNamesItsField) {
  tb_server_find(tb, server, player_type, players[0], &player, sizeof player);
  player.secret = 2;
  tb_server_set(tb, server, player_type, players[0], &player, sizeof player);
  tb_correction correction{};
  for (int frame = 0; frame < 20 && tb_client_correction(tb, match.clients[0], 0, &correction) != TB_OK;
       ++frame)
    match.run(10 * ms);
  EXPECT_EQ(std::string(correction.field) + correction.predicted + correction.actual, "Player.secret72");
}

TEST_F(CMatch, FocusAndRelevanceWithholdEntities) {
  ASSERT_TRUE(sees(0, players[1]));
  tb_focus focus{{-5000, 0, 0}, 100};
  tb_server_set_focus(tb, server, 0, &focus);
  match.run(300 * ms);
  EXPECT_FALSE(sees(0, players[1]));
  EXPECT_TRUE(sees(1, players[0]));

  focus.radius = INFINITY;
  tb_server_set_focus(tb, server, 0, &focus);
  match.judge.withheld = players[0];
  match.run(300 * ms);
  EXPECT_EQ(tb_server_is_sent(tb, server, players[1], 0), TB_OK);
  EXPECT_EQ(tb_server_is_sent(tb, server, players[0], 1), TB_NONE);
}

TEST_F(CMatch, TeammatesShareTeamFields) {
  ASSERT_TRUE(sees(0, players[1]));
  EXPECT_EQ(player.secret, 0);
  tb_server_set_team(tb, server, 0, 4);
  tb_server_set_team(tb, server, 1, 4);
  match.run(300 * ms);
  ASSERT_TRUE(sees(0, players[1]));
  EXPECT_EQ(player.secret, 7);

  tb_player_info info{sizeof info};
  EXPECT_EQ(tb_server_get_player(tb, server, 2, &info), TB_NONE);
  ASSERT_EQ(tb_server_get_player(tb, server, 0, &info), TB_OK);
  EXPECT_EQ(info.team, 4);
  EXPECT_STREQ(info.name, "Ada");
}

TEST_F(CMatch, ARespawnIsListedAsOneGoingAndOneComing) {
  tb_entity_id reborn = 0;
  tb_entity_id came = 0;
  tb_entity_id went = 0;
  tb_server_respawn(tb, server, players[1], &reborn);
  for (int frame = 0; frame < 30; ++frame) {
    match.run(10 * ms);
    tb_client_spawned(tb, match.clients[0], 0, &came);
    tb_client_despawned(tb, match.clients[0], 0, &went);
  }
  EXPECT_EQ(std::pair(went, came), std::pair(players[1], reborn));
}

TEST_F(CMatch, ViewsUseTheGamesExtrapolator) {
  Drone drone{};
  tb_row row{};
  ASSERT_EQ(tb_view_next_entity(tb, view_of(0), drone_type, &row, &drone, sizeof drone), TB_OK);
  EXPECT_EQ(row.owner, TB_NOBODY);
  EXPECT_GT(drone.position.z, 500);
}

TEST_F(CMatch, AWallStopsARayAndShieldsAVictim) {
  const std::string map = yard_map();
  tb_world world{};
  tb_world_parse_map(tb, map.data(), map.size(), "yard.map", &world);
  ASSERT_TRUE(sees(0, players[1]));
  const tb_ray ray{{0, player.position.y, 8}, {1, 0, 0}, 1000};
  tb_hit hit{};
  tb_view_raycast(tb, view_of(0), &ray, {}, &hit);
  EXPECT_EQ(std::pair(hit.entity, int{hit.part}), std::pair(players[1], 3));
  const tb_ray lost{ray.origin, {NAN, 0, 0}, 1000};
  tb_view_raycast(tb, view_of(0), &lost, {}, &hit);
  EXPECT_EQ(hit.entity, 0U);
  tb_view_raycast(tb, view_of(0), &ray, world, &hit);
  EXPECT_EQ(hit.entity, 0U);
  EXPECT_NEAR(hit.distance, 200, 0.1);

  const auto ruling_on = [&](tb_hit_claim claim, tb_world walls) {
    tb_ruling ruling = TB_HIT_STANDS;
    claim.size = sizeof claim;
    claim.victim = players[1];
    claim.origin = ray.origin;
    tb_server_rule_on(tb, server, &claim, walls, &ruling);
    return ruling;
  };
  EXPECT_EQ(ruling_on({.longest_cover = 100 * ms}, {}), TB_HIT_STANDS);
  EXPECT_EQ(ruling_on({.longest_cover = 100 * ms}, world), TB_HIT_BEHIND_COVER);
  EXPECT_EQ(ruling_on({.shooter_died = 5}, world), TB_HIT_SHOOTER_DEAD);
  EXPECT_EQ(ruling_on({.dead_may_shoot = true, .shooter_died = 5}, world), TB_HIT_STANDS);
}

TEST_F(CMatch, EitherEndCanRefuseALevel) {
  tb.expects_errors = true;
  EXPECT_EQ(tb_server_change_level(tb, server, bytes_of("bad"), 3), TB_BAD_ARGUMENT);
  EXPECT_EQ(tb.message(), "tb_server_change_level: not this level");
  for (const std::size_t client : {0U, 1U}) {
    match.pulls = client == 1;
    match.sides[client].level = "fussy";
    EXPECT_EQ(tb_server_change_level(tb, server, bytes_of("docks"), 5), TB_OK);
    match.run(TB_SECOND);
    const tb_client_info info = info_of(tb, match.clients[client]);
    EXPECT_EQ(info.reason, TB_REASON_BAD_LEVEL);
    EXPECT_STREQ(info.detail, "not this level");
  }
}

TEST_F(CMatch, ClientsLearnWhyTheyAreOut) {
  tb_key secret{};
  tb_key stranger{};
  tb_key_generate(tb, &secret, &stranger);
  match.add([&](tb_client_config& config) { config.server_key = &stranger; });
  match.add([&](tb_client_config& config) {
    config.credentials = bytes_of("forged");
    config.credentials_size = 6;
  });
  match.add([&](tb_client_config& config) { config.password = "guess"; });
  tb_server_kick(tb, server, 0, "idle");
  match.run(TB_SECOND);
  tb_server_shut_down(tb, server);
  match.run(100 * ms);
  const std::array reasons{TB_REASON_KICKED, TB_REASON_SHUT_DOWN, TB_REASON_WRONG_KEY, TB_REASON_REFUSED};
  for (std::size_t i = 0; i < reasons.size(); ++i)
    EXPECT_EQ(info_of(tb, match.clients[i]).reason, reasons[i]);
  EXPECT_STREQ(info_of(tb, match.clients[0]).detail, "idle");
  EXPECT_STREQ(info_of(tb, match.clients[3]).detail, "that ticket is forged");
  EXPECT_STREQ(info_of(tb, match.clients[4]).detail, "wrong password");
  const char* password = nullptr;
  EXPECT_EQ(tb_context_applicant_password(tb, &password), TB_NONE);
}

TEST(CTransport, BothEndsMustAgreeThatItIsSecure) {
  Context tb;
  tb_key secret{};
  tb_key identity{};
  tb_key_generate(tb, &secret, &identity);
  Match match(tb, tb.create(Defs().game), [&](tb_server_config& config) {
    config.transport_is_secure = true;
    config.secret_key = &secret;
  });
  const tb_client agrees = match.add([&](tb_client_config& config) {
    config.transport_is_secure = true;
    config.server_key = &identity;
  });
  const tb_client differs = match.add();
  match.run(TB_SECOND);
  EXPECT_EQ(info_of(tb, agrees).state, TB_STATE_PLAYING);
  EXPECT_NE(info_of(tb, differs).state, TB_STATE_PLAYING);
}

}  // namespace
}  // namespace skirmish
