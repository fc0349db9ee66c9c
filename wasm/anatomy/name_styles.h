#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "anatomy/skeleton.h"

namespace marrow {

enum class NameStyle : uint8_t { Mixamo, Unreal, Vrm, Godot, Blender };

constexpr std::array kNameStyles{NameStyle::Mixamo, NameStyle::Unreal, NameStyle::Vrm, NameStyle::Godot,
                                 NameStyle::Blender};

// What a style calls one of `standardBones()`.
std::string boneName(int bone, NameStyle style);

// What it calls the twist bone that hangs from one.
std::string twistName(int bone, NameStyle style);

// The standard bone with this name in Mixamo's, Unreal's or VRM's style, or -1. Only those come with Mixamo's
// axes.
int findBoneByName(std::string_view name);
int findBoneInAnyStyle(std::string_view name);

// The standard bone whose twist bone has this name in any style, or -1.
int findTwistByName(std::string_view name);

// Renames the standard bones, their twist bones, the eyes and the jaw, from any style.
void restyleNames(Skeleton& skeleton, NameStyle style);

}  // namespace marrow
