shmsim_component(debugger)
