// A small program of puts, gets, signals, waits and barriers, for each core of a job.
#pragma once

namespace script {

constexpr int kMostSteps = 32;
constexpr int kSlots = 2;  // On each PE, as are the words.
constexpr int kSignalWords = 3;

enum Action : int { kPut, kGet, kAdd, kSet, kWait, kPoll, kBarrier, kStartPut, kQuiet };

struct Step {
  int agent;  // PE * cores + core. A barrier is everyone's.
  Action action;
  int pe;     // That holds the slot or the word.
  int index;  // Of the slot or the word.
  int value;  // To set, or to wait for at least.
};

}  // namespace script
