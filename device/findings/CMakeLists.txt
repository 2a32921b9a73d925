shmsim_component(findings nlohmann_json::nlohmann_json)
