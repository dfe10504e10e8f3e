// `jaot layout`: the offsets and tables that the runtime has made for a class.
#include "driver/commands/Commands.h"
#include "driver/inspect/Json.h"
#include "driver/inspect/Selection.h"
#include "driver/setup/Display.h"
#include "frontend/support/Text.h"
#include "runtime/linking/Lookup.h"

namespace jaot {
namespace {

std::string nameOf(const Class* klass) { return displayText(klass->externalName()); }

/// By offset.
using Parts = std::map<uint32_t, Json>;

void addHeader(Parts& parts, uint32_t offset, uint32_t size, std::string_view name) {
  parts[offset] = {{"offset", offset}, {"size", size}, {"kind", "header"}, {"name", name}};
}

void addFields(Parts& parts, const Class* klass, bool isStatic) {
  for (const Field& field : klass->fields)
    if (field.isStatic() == isStatic)
      parts[field.offset] = {{"offset", field.offset},
                             {"size", 1U << sizeShift(field.type)},
                             {"kind", field.isInjected ? "injected" : "field"},
                             {"name", displayText(field.name)},
                             {"type", displayText(sourceTypeName(field.descriptor))},
                             {"class", nameOf(klass)}};
}

Json instanceJson(const Class* klass) {
  Json list = Json::array();
  if (klass->isInterface()) return list;
  Parts parts;
  addHeader(parts, offsetof(Object, klass), sizeof(Object::klass), "class pointer");
  addHeader(parts, offsetof(Object, status), sizeof(Object::status), "lock and hash state");
  if (klass->kind == ClassKind::Mirror)
    addHeader(parts, sizeof(Object), sizeof(Mirror) - sizeof(Object), "the VM's own");
  for (const Class* holder = klass; holder; holder = holder->super) addFields(parts, holder, /*isStatic=*/false);
  uint32_t end = 0;
  auto padTo = [&](uint32_t offset) {
    if (offset > end) list.push_back({{"offset", end}, {"size", offset - end}, {"kind", "padding"}});
  };
  for (const auto& [offset, part] : parts) {
    padTo(offset);
    list.push_back(part);
    end = offset + part["size"].get<uint32_t>();
  }
  padTo(klass->instanceSize);
  return list;
}

Json staticsJson(const Class* klass) {
  Parts parts;
  addFields(parts, klass, /*isStatic=*/true);
  Json list = Json::array();
  for (const auto& [offset, part] : parts) list.push_back(part);
  return list;
}

Json entryJson(size_t index, const Method& selected) {
  Json entry = {{"index", index}};
  entry.update(methodJson(selected));
  entry["throws"] = selected.kind == MethodKind::Abstract              ? Json("AbstractMethodError")
                    : selected.kind == MethodKind::ConflictingDefaults ? Json("IncompatibleClassChangeError")
                    : selected.kind == MethodKind::Inaccessible        ? Json("IllegalAccessError")
                                                                       : Json();
  return entry;
}

Json virtualTableJson(Class* klass) {
  Json table = Json::array();
  for (size_t slot = 0; !klass->isInterface() && slot < klass->vtableLength; slot++) {
    Method* holding = klass->vtable()[slot];
    Json entry = entryJson(slot, *holding);
    entry["overrides"] = Json::array();
    for (Class* super = klass->super; super && slot < super->vtableLength; super = super->super)
      if (Method* earlier = super->vtable()[slot]; std::exchange(holding, earlier) != earlier)
        entry["overrides"].push_back(nameOf(earlier->holder));
    table.push_back(std::move(entry));
  }
  return table;
}

/// An interface has no tables itself, but numbers the methods for those of its implementations.
Json interfaceTablesJson(Class* klass) {
  std::vector<Class*> interfaces = allInterfaces(klass);
  std::ranges::sort(interfaces, {}, &Class::name);
  Json tables = Json::array();
  for (Class* interface : interfaces) {
    Json entries = Json::array();
    for (Method& method : interface->methods)
      if (method.tableIndex >= 0)
        entries.push_back(entryJson(method.tableIndex, klass->isInterface() ? method : *selectMethod(klass, &method)));
    tables.push_back({{"interface", nameOf(interface)}, {"methods", std::move(entries)}});
  }
  return tables;
}

Json layoutJson(Class* klass) {
  return {{"class", nameOf(klass)},
          {"kind", kindWord(klass)},
          {"superclass", klass->super && !klass->isInterface() ? Json(nameOf(klass->super)) : Json()},
          {"instanceSize", klass->isInterface() ? Json() : Json(klass->instanceSize)},
          {"instance", instanceJson(klass)},
          {"statics", staticsJson(klass)},
          {"virtualTable", virtualTableJson(klass)},
          {"interfaceTables", interfaceTablesJson(klass)}};
}

constexpr size_t kNumberWidth = 8;

std::string partsText(const std::string& title, const Json& parts) {
  if (parts.empty()) return {};
  std::string text = concat("  ", title, "\n    offset    size\n");
  for (const Json& part : parts) {
    text += concat("  ", padLeft(plainText(part["offset"]), kNumberWidth),
                   padLeft(plainText(part["size"]), kNumberWidth), "  ");
    if (part.contains("type"))
      text += concat(plainText(part["type"]), ' ', plainText(part["class"]), '.', plainText(part["name"]),
                     part["kind"] == "injected" ? " (added by the VM)" : "");
    else
      text += styled(Style::Comment, part.contains("name") ? "header: " + plainText(part["name"]) : "padding");
    text += '\n';
  }
  return text;
}

std::string tableText(const std::string& title, const Json& entries) {
  std::string text = concat("  ", title, entries.empty() ? ": empty\n" : "\n");
  for (const Json& entry : entries) {
    Words notes;
    if (!entry["throws"].is_null())
      notes.push_back(entry["throws"] == "AbstractMethodError" ? "abstract" : "throws " + plainText(entry["throws"]));
    if (entry.contains("overrides") && !entry["overrides"].empty())
      notes.push_back("overrides " + joinWith(entry["overrides"].get<Words>(), ", "));
    text += concat("  ", padLeft(plainText(entry["index"]), kNumberWidth), "  ", methodTitle(entry),
                   notes.empty() ? "" : "  " + styled(Style::Comment, joinWith(notes, "; ")), '\n');
  }
  return text;
}

std::string layoutText(const Json& layout) {
  std::string title = concat(plainText(layout["kind"]), ' ', plainText(layout["class"]),
                             layout["superclass"].is_null() ? "" : " extends " + plainText(layout["superclass"]));
  std::string text =
      concat(styled(Style::Heading, title), '\n',
             partsText(concat("instance, ", plainText(layout["instanceSize"]), " bytes"), layout["instance"]),
             partsText("static fields, in the Class object", layout["statics"]));
  if (!layout["virtualTable"].empty()) text += tableText("virtual table", layout["virtualTable"]);
  for (const Json& table : layout["interfaceTables"])
    text += tableText("interface table for " + plainText(table["interface"]), table["methods"]);
  return text;
}

} // namespace

Checked<int> layoutCommand(const CommandLine& line) {
  Input input = TRY(openInput(line));
  return withInspectionVm(input, [&]() -> Checked<> {
    Json layouts = Json::array();
    for (const std::string& pattern : line.launch.arguments.empty() ? Words{""} : line.launch.arguments)
      for (Class* klass : TRY(selectClasses(input, pattern))) layouts.push_back(layoutJson(klass));
    if (line.json) return printJson({{"classes", std::move(layouts)}});
    Words texts;
    for (const Json& layout : layouts) texts.push_back(layoutText(layout));
    return printOutput(joinWith(texts, "\n"));
  });
}

} // namespace jaot
