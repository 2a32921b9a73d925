shmsim_component(hccl)
