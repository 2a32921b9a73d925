#include "tools/compiler/frontend/brackets.h"

namespace shmsim::compiler {
namespace {

// Neither a subscript nor a list of captures can be followed by a declaration's first word.
bool starts_declaration(const clang::Preprocessor& preprocessor, const clang::Token& token) {
  if (!token.is(clang::tok::raw_identifier)) {
    return token.is(clang::tok::tilde);
  }
  const clang::IdentifierInfo* word = preprocessor.getIdentifierInfo(token.getRawIdentifier());
  return !word->isCPlusPlusOperatorKeyword() && word->getTokenID() != clang::tok::kw_mutable;
}

// The number of tokens in the list of sides that a bracket opens, or 0 if it opens something else.
unsigned length_of_list(const clang::Preprocessor& preprocessor, const clang::Token& bracket,
                        clang::tok::TokenKind previous) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(bracket.getLocation());
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
                     text.begin() + offset, text.end());
  clang::Token token;
  lexer.LexFromRawLexer(token);
  unsigned length = 1;
  bool names_device = false;
  do {
    lexer.LexFromRawLexer(token);
    const llvm::StringRef word =
        token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (word != "host" && word != "aicore") {
      return 0;
    }
    names_device |= word == "aicore";
    lexer.LexFromRawLexer(token);
    length += 2;
  } while (token.is(clang::tok::comma));
  if (!names_device || !token.is(clang::tok::r_square)) {
    return 0;
  }
  lexer.LexFromRawLexer(token);
  const bool ends_macro =
      bracket.getLocation().isMacroID() && (token.isAtStartOfLine() || token.is(clang::tok::eof));
  const bool is_list = ends_macro
                           ? previous != clang::tok::identifier && previous != clang::tok::r_square
                           : starts_declaration(preprocessor, token);
  return is_list ? length : 0;
}

}  // namespace

void BracketReader::read(clang::Preprocessor& preprocessor, clang::Token& token) {
  if (tokens_left_ == 0 && token.is(clang::tok::l_square)) {
    tokens_left_ = length_of_list(preprocessor, token, previous_);
  }
  previous_ = token.getKind();
  if (tokens_left_ == 0) {
    return;
  }
  --tokens_left_;
  // While the parser tries a reading out, it keeps a copy of the token for the next one.
  const bool is_kept = preprocessor.IsPreviousCachedToken(token);
  const bool names_host =
      token.is(clang::tok::identifier) && token.getIdentifierInfo()->isStr("host");
  // The parser makes an attribute of this keyword under whatever name it has.
  token.setKind(clang::tok::kw___cdecl);
  token.setIdentifierInfo(
      preprocessor.getIdentifierInfo(names_host ? kHostKeyword : kDeviceKeyword));
  if (is_kept) {
    preprocessor.ReplacePreviousCachedToken(token);
  }
}

}  // namespace shmsim::compiler
