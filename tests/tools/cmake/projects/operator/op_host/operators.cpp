#include "../op_kernel/fill_keys.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Extent)
TILING_DATA_FIELD_DEF(uint8_t, axes);
TILING_DATA_FIELD_DEF(int64_t, count);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ExtentOp, Extent)

BEGIN_TILING_DATA_DEF(ScaleTiling)
TILING_DATA_FIELD_DEF(float, factor);
TILING_DATA_FIELD_DEF_STRUCT(Extent, extent);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScaleBy, ScaleTiling)

static ge::graphStatus tile_scale(gert::TilingContext* context) {
  ScaleTiling tiling;
  tiling.extent.set_count(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  gert::TilingData* data = context->GetRawTilingData();
  tiling.SaveToBuffer(data->GetData(), data->GetCapacity());
  // The record that ends last has set nothing, and must not undo the other's work.
  ScaleTiling idle;
  ScaleTiling in_place;
  idle.SetDataPtr(data->GetData());
  in_place.SetDataPtr(data->GetData());
  in_place.set_factor(*context->GetAttrs()->GetFloat(0));
  data->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(*context->GetAttrs()->GetInt(1));
  context->SetBlockDim(1);
  *context->GetWorkspaceSizes(1) = 4096;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus tile_fill(gert::TilingContext* context) {
  const uint64_t value = *context->GetAttrs()->GetInt(0);
  ASCENDC_TPL_SEL_PARAM(context, static_cast<uint64_t>(context->GetOutputDesc(0)->GetDataType()),
                        value);
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

struct ScaleBy : OpDef {
  explicit ScaleBy(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).Follow("x");
    Output("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("factor").Float();
    Attr("key").Int();
    AICore().SetTiling(optiling::tile_scale).AddConfig("ascend910b");
  }
};
OP_ADD(ScaleBy);

struct FillAll : OpDef {
  explicit FillAll(const char* name) : OpDef(name) {
    Output("ys")
        .ParamType(DYNAMIC)
        .DataTypeList({ge::DT_INT32, ge::DT_FLOAT})
        .FormatList({ge::FORMAT_ND});
    Attr("value").Int();
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(FillAll);
IMPL_OP_OPTILING(FillAll).Tiling(optiling::tile_fill);

}  // namespace ops
