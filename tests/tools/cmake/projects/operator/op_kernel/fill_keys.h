#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(FillAll, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32, C_DT_FLOAT),
                      ASCENDC_TPL_UINT_DECL(VALUE, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_RANGE, 1, 5,
                                            9));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT),
                                     ASCENDC_TPL_UINT_SEL(VALUE, ASCENDC_TPL_UI_LIST, 5, 8)));
