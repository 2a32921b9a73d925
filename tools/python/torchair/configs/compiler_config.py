class CompilerConfig:
    def __init__(self) -> None:
        raise NotImplementedError("shmsim lacks torchair's graph compiler; run the model eagerly")
