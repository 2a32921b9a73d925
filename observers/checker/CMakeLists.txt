shmsim_component(checker FOLDERS history hosts)
