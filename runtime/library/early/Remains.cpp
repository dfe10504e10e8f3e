#include "runtime/library/early/Remains.h"

#include "runtime/heap/Shape.h"
#include "runtime/library/early/Purity.h"

namespace jaot::early {
namespace {

/// A reference, which an array's element holds if `field` is null.
struct Edge {
  Object* target;
  const Field* field;
  /// Whether nothing will store another there.
  bool isFixed;
};

void addFields(Object* holder, const Class* klass, bool areStatic, std::vector<Edge>& edges) {
  for (const Field& field : klass->fields)
    if (field.type == BasicType::Reference && field.isStatic() == areStatic)
      edges.push_back({holder->get<Object*>(field.offset), &field, isFixed(field)});
}

std::vector<Edge> edgesFrom(const Edge& incoming) {
  std::vector<Edge> edges;
  Object* object = incoming.target;
  if (object->klass->kind == ClassKind::ObjectArray)
    for (Ref element : static_cast<Array*>(object)->elements<Ref>())
      edges.push_back({element.get(), nullptr, incoming.field && holdsConstantArray(*incoming.field)});
  for (const Class* klass = object->klass; klass; klass = klass->super)
    addFields(object, klass, /*areStatic=*/false, edges);
  return edges;
}

/// Shows `follows` the references to the transaction's objects, from its static fields on. It enters each object that
/// is accepted, once.
void walk(const Transaction& transaction, FunctionRef<bool(const Edge&)> follows) {
  std::vector<Edge> pending;
  for (const Class* klass : transaction.classes()) addFields(klass->mirror(), klass, /*areStatic=*/true, pending);
  for (ObjectSet entered; !pending.empty();) {
    const Edge edge = pending.back();
    pending.pop_back();
    if (transaction.madeObjects().contains(edge.target) && follows(edge) && entered.insert(edge.target).second)
      std::ranges::copy(edgesFrom(edge), std::back_inserter(pending));
  }
}

} // namespace

size_t keptBytes(const Transaction& transaction) {
  size_t bytes = 0;
  ObjectSet counted;
  walk(transaction, [&](const Edge& edge) {
    if (counted.insert(edge.target).second) bytes += heap::baseSize(edge.target);
    return true;
  });
  return bytes;
}

Object* findDroppable(const Transaction& transaction) {
  ObjectSet permanent, harmless;
  walk(transaction, [&](const Edge& edge) {
    if (edge.isFixed) permanent.insert(edge.target);
    return edge.isFixed;
  });
  Object* found = nullptr;
  walk(transaction, [&](const Edge& edge) {
    bool isSealed = isSealedValue(edge.target->klass);
    if (found || permanent.contains(edge.target)) return !found && !isSealed;
    // The rest may be dropped unnoticed if nothing can be stored in them, as are the rows of a table of numbers.
    if ((edge.field && edge.field->isStatic()) ||
        (!isSealed && harmless.insert(edge.target).second && !std::ranges::all_of(edgesFrom(edge), &Edge::isFixed)))
      found = edge.target;
    return !isSealed;
  });
  return found;
}

} // namespace jaot::early
