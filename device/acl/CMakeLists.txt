shmsim_component(acl nlohmann_json::nlohmann_json)
