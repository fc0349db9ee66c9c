#pragma once

#include <string>
#include <vector>

#include "pipeline/rig.h"
#include "splats/scan.h"

// Every warning that the pipeline itself gives.
namespace marrow::warnings {

using List = std::vector<std::string>;

// For the options that were given and could not apply.
List unusedByFit(const RigSettings& settings, const FittedSkeleton& fit, bool hasTemplate);
List unusedWithoutTokens(const RigSettings& settings);
List unusedBySkin(const RigSettings& settings, bool hasTemplate);

// What a stage makes, and so what is made another way when its networks fail.
enum class Product : uint8_t { Description, Skeleton, SkeletonOfHumanoid, Weights };
std::string networkFailed(const std::string& reason, Product product);

std::string templateFittedByShape();
std::string foreignSkeleton();
std::string rescaled(double scale);
std::string noCorrectivesForSplats();
std::string savedWorkChanged();
std::string unmappedBones(const std::vector<std::string>& names);
std::string unreadableTexture();
std::string poorFit(const std::string& parent, const std::string& child);
// `joint` holds the scenery. It is empty where the scenery has to follow the root.
std::string scenery(const Scan& scan, const std::string& joint);

// Splats do not stretch, and nobody modelled them.
void rewordForSplats(Flaw& flaw);

}  // namespace marrow::warnings
