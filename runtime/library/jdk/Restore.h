// What the class library captured about the process that made a snapshot, and how a restored VM corrects it.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jdk {

/// Brings a restored library in line with this process.
Result<> restore();
/// Whether `restore` corrects everything that was computed from this property.
bool hasFixUp(std::string_view property);
/// Whether the platform gives this property a value of its own in each process.
bool variesByProcess(std::string_view property);
/// Whether booting uses this property in a way that no record of reads would show.
bool needsColdBoot(std::string_view property);
/// Whether it is one of those that a snapshot can be booted with, to serve runs with the same value.
bool shapesBootLayer(std::string_view property);
/// Whether a restore rewrites this final field.
bool isRewritten(const Field& field);
/// The system property that this call reads, or null.
Object* propertyReadBy(const Method* method, const Slot* arguments);

} // namespace jaot::jdk
