shmsim_component(order)
