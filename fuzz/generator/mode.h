#pragma once

#include "fuzz/generator/generator.h"

Statement add_mode_change;
