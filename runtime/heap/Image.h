// The image: immortal objects, packed from kImageHeapBase, that are saved with the VM.
#pragma once

#include "runtime/heap/Shape.h"

namespace jaot::heap {

/// The state of an image card that was dirty, and has since been seen to hold no reference to a young object.
/// It may still refer to old ones, so full collections scan it.
constexpr uint8_t kSettledCard = 2;

/// What the heap saves with the VM.
struct SavedHeap {
  uintptr_t imageTop = kImageHeapBase;
  /// For each card of the image, the object that holds its first byte.
  MetaVector<Ref> firstObjects;
  /// Counts the identity hashes given out while snapshots were being made.
  uint32_t snapshotHashes = 0;
};

inline constinit Saved<SavedHeap> savedHeap{"heap"};

/// Visits the image's slots that may point to young objects or, if `isFull`, anywhere outside the image.
/// Their cards are left settled, for `visit` to make dirty again.
template <class Visit> void forEachImageRoot(bool isFull, const Visit& visit) {
  const SavedHeap& saved = *savedHeap;
  forEachCard(kImageHeapBase, saved.imageTop, isFull ? kDirtyCard | kSettledCard : kDirtyCard, [&](uintptr_t card) {
    *cardOf(card) = kSettledCard;
    uintptr_t end = std::min(card + kCardSize, saved.imageTop);
    uintptr_t at = addressOf(saved.firstObjects[(card - kImageHeapBase) / kCardSize].get());
    for (; at < end; at += sizeOf(objectAt(at))) forEachSlotWithin(objectAt(at), card, end, visit);
  });
}

/// Moves everything that the exact roots reach to the image. The world is stopped.
void moveAllToImage();

} // namespace jaot::heap
