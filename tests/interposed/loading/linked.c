int program_main(const char* scenario);

int main(int argc, char** argv) { return argc == 2 ? program_main(argv[1]) : 2; }
