// The attributes of a stream, and the older calls that each stand for one.
#include <limits>

#include "device/acl/stream.h"

namespace shmsim::acl {
namespace {

struct NumberAttribute {
  std::uint32_t StreamAttributes::* member;
  std::uint32_t most;
  bool on_dav_2002;
};

NumberAttribute number_attribute(aclrtStreamAttr what) {
  switch (what) {
    case ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK:
      return {&StreamAttributes::detects_overflow, 1, false};
    case ACL_STREAM_ATTR_USER_CUSTOM_TAG:
      return {&StreamAttributes::overflow_tag, std::numeric_limits<std::uint32_t>::max(), true};
    case ACL_STREAM_ATTR_CACHE_OP_INFO:
      return {&StreamAttributes::caches_operator_info, 1, true};
    case ACL_STREAM_ATTR_PRIORITY:
      return {&StreamAttributes::priority, 7, false};
    case ACL_STREAM_ATTR_FAILURE_MODE:
      break;
  }
  refuse(ACL_ERROR_INVALID_PARAM, "there is no attribute {}", static_cast<int>(what));
}

std::uint32_t& number_of(Host& host, aclrtStream stream, aclrtStreamAttr what) {
  const NumberAttribute attribute = number_attribute(what);
  require(attribute.on_dav_2002 || chip().arch != abi::Arch::dav_2002,
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the streams of an {} lack this attribute",
          chip().soc_name);
  return stream_named(host, stream)->attributes.*attribute.member;
}

void set_number(Host& host, aclrtStream stream, aclrtStreamAttr what, std::uint32_t value) {
  const std::uint32_t most = number_attribute(what).most;
  require(value <= most, ACL_ERROR_INVALID_PARAM, "the value is {}, but must be 0 to {}", value,
          most);
  number_of(host, stream, what) = value;
}

void set_failure_mode(Host& host, aclrtStream stream, std::uint64_t mode) {
  require(mode <= ACL_STOP_ON_FAILURE, ACL_ERROR_INVALID_PARAM, "there is no mode {}", mode);
  bool& stops = stream_named(host, stream)->attributes.stops_on_failure;
  require(!stops || mode == ACL_STOP_ON_FAILURE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "a stream that stops on failure cannot be set to continue");
  stops = mode == ACL_STOP_ON_FAILURE;
}

}  // namespace

extern "C" {

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { set_failure_mode(host, stream, mode); });
}

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t on) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    set_number(host, stream, ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK, on);
  });
}

aclError aclrtGetStreamOverflowSwitch(aclrtStream stream, uint32_t* on) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(on) = number_of(host, stream, ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK);
  });
}

// The union's members of 32 bits share their bytes, so one of them stands for all.
aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr what,
                                 aclrtStreamAttrValue* value) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(value != nullptr, ACL_ERROR_INVALID_PARAM, "the value is null");
    what == ACL_STREAM_ATTR_FAILURE_MODE ? set_failure_mode(host, stream, value->failureMode)
                                         : set_number(host, stream, what, value->userCustomTag);
  });
}

aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr what,
                                 aclrtStreamAttrValue* value) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    if (what == ACL_STREAM_ATTR_FAILURE_MODE) {
      output(value).failureMode = stream_named(host, stream)->attributes.stops_on_failure;
    } else {
      output(value).userCustomTag = number_of(host, stream, what);
    }
  });
}

}  // extern "C"
}  // namespace shmsim::acl
