#include "window/ui/net_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "window/scene/overlays.hpp"
#include "window/ui/theme.hpp"

namespace window {
namespace {

void draw_link_controls(Impairment& link) {
  constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
  heading("Added to the link");
  ImGui::SliderFloat("Ping", &link.ping_ms, 0, 600, "%.0f ms", clamped);
  ImGui::SliderFloat("Jitter", &link.jitter_ms, 0, 100, "%.0f ms", clamped);
  ImGui::SliderFloat("Loss", &link.loss_percent, 0, 50, "%.0f%%", clamped);
  for (const auto& [name, preset] :
       {std::pair("None", Impairment{}), std::pair("Wi-Fi", Impairment{40, 10, 2}),
        std::pair("Far", Impairment{200, 5, 1}), std::pair("Awful", Impairment{350, 40, 15})}) {
    if (ImGui::Button(name)) link = preset;
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

void draw_switches(tb::Switches& switches, bool may_switch) {
  heading("Netcode");
  if (!may_switch) plain_line("This server allows no switches.", faint_ink);
  ImGui::BeginDisabled(!may_switch);
  ImGui::Checkbox("Predict my own moves", &switches.predict);
  ImGui::Checkbox("Rewind my shots", &switches.rewind);
  if (ImGui::RadioButton("Interpolate", !switches.dead_reckon)) switches.dead_reckon = false;
  ImGui::SameLine();
  if (ImGui::RadioButton("Dead-reckon", switches.dead_reckon)) switches.dead_reckon = true;
  ImGui::EndDisabled();
}

void draw_legend(std::initializer_list<std::pair<const char*, Colour>> entries) {
  for (const auto& [name, colour] : entries) {
    plain_line(name, colour);
    ImGui::SameLine();
  }
  ImGui::NewLine();
}

}  // namespace

void draw_net_panel(Experiment& experiment, bool& keep_graph, bool may_switch,
                    std::optional<float> shot_error) {
  const float scale = ui_scale();
  ImGui::SetNextWindowPos({20 * scale, 20 * scale});
  ImGui::SetNextWindowSize({330 * scale, 0});
  ImGui::Begin("network", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  draw_link_controls(experiment.impairment);
  draw_switches(experiment.switches, may_switch);
  heading("Overlays");
  ImGui::Checkbox("Keep the net graph", &keep_graph);
  ImGui::Checkbox("Hitboxes", &experiment.show_hitboxes);
  if (experiment.show_hitboxes) {
    draw_legend({{"as drawn", as_drawn}, {may_switch ? "as tested" : "", as_tested}});
    if (shot_error) plain_line(fmt::format("Last shot: {:.3f} units apart", *shot_error), faint_ink);
  }
  ImGui::Checkbox("Dead reckoning", &experiment.show_reckoning);
  if (experiment.show_reckoning)
    draw_legend({{"received", as_received}, {"predicted", as_predicted}, {"steering", ink}});
  ImGui::End();
}

}  // namespace window
