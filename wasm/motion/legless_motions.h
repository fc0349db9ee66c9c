#pragma once

#include "motion/footing.h"

// Ways of getting about that use no legs. Any that the body has are drawn in.
namespace marrow::legless {

Performance fly(const Actor& actor);
Performance swim(const Actor& actor);
Performance slither(const Actor& actor);

}  // namespace marrow::legless
