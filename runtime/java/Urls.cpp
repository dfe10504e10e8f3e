#include "runtime/java/Urls.h"

#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"

namespace jaot {
namespace {

constinit KnownClass url{"java/net/URL"}, parseUtil{"sun/net/www/ParseUtil"};
constinit KnownMethod newUrl{url, "<init>", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)V"},
    newUrlInContext{url, "<init>", "(Ljava/net/URL;Ljava/lang/String;)V"},
    encodePath{parseUtil, "encodePath", "(Ljava/lang/String;)Ljava/lang/String;"};

} // namespace

Result<Object*> newFileUrl(Object* path) {
  return construct(newUrl, TRY(newString("file")), TRY(newString("")), TRY(call<Object*>(encodePath, path)));
}

Result<Object*> newRelativeUrl(Object* base, std::string_view reference) {
  return construct(newUrlInContext, base, TRY(newString(reference)));
}

} // namespace jaot
