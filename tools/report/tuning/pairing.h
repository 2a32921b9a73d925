// Finds what in a new run stands for what in an old one.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace shmsim::report_tool {

template <typename Item>
struct Counterparts {
  const Item* before;  // Null for one that is new.
  const Item* after;   // Null for one that is gone.
};

// An empty text is no likeness.
template <typename Item>
using Likeness = std::string (*)(const Item&);

// Each likeness in turn pairs what is left over, in order, where both runs have equally many that
// are alike and no more than `most_alike`. Anything else would be a guess.
template <typename Item>
std::vector<Counterparts<Item>> pair_up(const std::vector<Item>& before,
                                        const std::vector<Item>& after,
                                        std::span<const Likeness<Item>> likenesses,
                                        std::size_t most_alike) {
  std::vector<Counterparts<Item>> pairs;
  for (const Item& item : after) {
    pairs.push_back({nullptr, &item});
  }
  std::vector<const Item*> gone;
  for (const Item& item : before) {
    gone.push_back(&item);
  }
  for (const Likeness<Item> likeness : likenesses) {
    struct Alike {
      std::vector<const Item**> before;
      std::vector<Counterparts<Item>*> after;
    };
    std::map<std::string, Alike> groups;
    for (const Item*& item : gone) {
      groups[likeness(*item)].before.push_back(&item);
    }
    for (Counterparts<Item>& pair : pairs) {
      if (pair.before == nullptr) {
        groups[likeness(*pair.after)].after.push_back(&pair);
      }
    }
    groups.erase("");
    for (const auto& [key, alike] : groups) {
      if (alike.before.size() == alike.after.size() && alike.after.size() <= most_alike) {
        for (std::size_t place = 0; place < alike.after.size(); ++place) {
          std::swap(alike.after[place]->before, *alike.before[place]);
        }
      }
    }
    std::erase(gone, nullptr);
  }
  for (const Item* item : gone) {
    pairs.push_back({item, nullptr});
  }
  return pairs;
}

}  // namespace shmsim::report_tool
