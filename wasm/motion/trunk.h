#pragma once

#include "motion/survey.h"

namespace marrow {

// Claims the hips, the spine, the neck, the head and the jaw. A humanoid's names give its limbs too.
void findTrunk(Survey& survey);

}  // namespace marrow
