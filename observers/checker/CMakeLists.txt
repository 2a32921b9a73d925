shmsim_component(checker)
