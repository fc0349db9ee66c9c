#pragma once

#include "skin/layout.h"

namespace marrow {

// Gives one set of weights to all of a shell that should not bend: a tooth, a horn, a plate, a held prop.
void holdRigidParts(const Solid& solid, const Layout& layout, std::vector<Influences>& weights);

// A joint named as an eye, at the middle of a small shell, holds all of that eyeball and nothing else.
void pinEyes(const Solid& solid, const Layout& layout, std::vector<Influences>& weights);

}  // namespace marrow
