#pragma once

constexpr int kOffset = 0;
