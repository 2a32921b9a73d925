# The vendor's headers for single families of calls, which shmsim has in a few large ones.

# shmsim_stands_for(<header> <folder> <name>...)
# Gives the header the vendor's paths <folder>/<name>.h, unless shmsim has such a header.
function(shmsim_stands_for header folder)
  foreach(name IN LISTS ARGN)
    if(NOT IS_SYMLINK "${home}/include/${folder}/${name}.h")
      shmsim_link_to(include/shmsim/device/${header} ${SHMSIM_CANN_FOLDER}/include/${folder}/${name}.h)
    endif()
  endforeach()
endfunction()

shmsim_stands_for(kernel_operator.h adv_api/activation geglu gelu kernel_operator_geglu_intf
  kernel_operator_gelu_intf kernel_operator_logsoftmax_intf kernel_operator_reglu_intf
  kernel_operator_sigmoid_intf kernel_operator_silu_intf kernel_operator_simple_softmax_intf
  kernel_operator_softmax_flash_intf kernel_operator_softmax_flashv2_intf
  kernel_operator_softmax_grad_intf kernel_operator_softmax_intf kernel_operator_swiglu_intf
  kernel_operator_swish_intf logsoftmax reglu sigmoid silu simplesoftmax softmax softmax_utils
  softmaxflash softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish)
shmsim_stands_for(kernel_operator.h adv_api/filter dropout kernel_operator_dropout_intf)
shmsim_stands_for(kernel_operator.h adv_api/index arithprogression
  kernel_operator_arithprogression_intf)
shmsim_stands_for(kernel_operator.h adv_api kernel_api)
shmsim_stands_for(kernel_operator.h adv_api/math acos acosh asin asinh atan atan_utils atanh axpy
  bitwise_and bitwise_and_utils bitwise_not bitwise_not_utils bitwise_or bitwise_or_utils
  bitwise_xor bitwise_xor_utils ceil clamp clamp_utils cos cos_utils cosh cumsum cumsum_utils
  digamma erf erf_utils erfc exp floor fma fma_utils fmod fmod_utils frac hypot is_finite is_inf
  is_inf_utils is_nan is_nan_utils kernel_operator_acos_intf kernel_operator_acosh_intf
  kernel_operator_asin_intf kernel_operator_asinh_intf kernel_operator_atan_intf
  kernel_operator_atanh_intf kernel_operator_axpy_intf kernel_operator_ceil_intf
  kernel_operator_clamp_intf kernel_operator_cos_intf kernel_operator_cosh_intf
  kernel_operator_digamma_intf kernel_operator_erf_intf kernel_operator_erfc_intf
  kernel_operator_exp_intf kernel_operator_floor_intf kernel_operator_frac_intf
  kernel_operator_lgamma_intf kernel_operator_log_intf kernel_operator_power_intf
  kernel_operator_round_intf kernel_operator_sign_intf kernel_operator_sin_intf
  kernel_operator_sinh_intf kernel_operator_tan_intf kernel_operator_tanh_intf
  kernel_operator_trunc_intf kernel_operator_xor_intf lgamma log logical_and logical_and_utils
  logical_ands logical_ands_utils logical_not logical_not_utils logical_or logical_or_utils
  logical_ors logical_ors_utils logical_xor logical_xor_utils philox philox_utils power rint
  rint_utils round sign sin sin_utils sincos sincos_utils sinh tan tanh tanh_utils trunc where xor)
shmsim_stands_for(kernel_operator.h adv_api/normalization batchnorm deepnorm groupnorm
  kernel_operator_batchnorm_intf kernel_operator_deepnorm_intf kernel_operator_layernorm_intf
  kernel_operator_layernormgrad_intf kernel_operator_layernormgradbeta_intf
  kernel_operator_rmsnorm_intf kernel_operator_welfordfinalize_intf layernorm layernorm_utils
  layernormgrad layernormgrad_utils layernormgradbeta normalize normalize_utils rmsnorm
  welfordfinalize welfordfinalize_utils)
shmsim_stands_for(kernel_operator.h adv_api/pad broadcast broadcast_utils kernel_operator_pad_intf
  pad)
shmsim_stands_for(kernel_operator.h adv_api/quantization antiquantize ascend_antiquant
  ascend_antiquant_utils ascend_dequant ascend_dequant_utils ascend_quant ascend_quant_utils
  dequantize kernel_operator_antiquantize_intf kernel_operator_ascend_antiquant_intf
  kernel_operator_ascend_dequant_intf kernel_operator_ascend_quant_intf
  kernel_operator_dequantize_intf kernel_operator_quantize_intf quantize quantize_utils)
shmsim_stands_for(kernel_operator.h adv_api/reduce kernel_operator_mean_intf
  kernel_operator_sum_intf mean mean_utils reduce reduce_common reduce_xor_sum sum sum_utils)
shmsim_stands_for(kernel_operator.h adv_api/select kernel_operator_selectwithbytesmask_intf
  selectwithbytesmask)
shmsim_stands_for(kernel_operator.h adv_api/sort kernel_operator_topk_intf sort sort_utils
  sort_utils_constants topk topk_utils topk_utils_constants)
shmsim_stands_for(kernel_operator.h adv_api/transpose confusion_transpose
  kernel_operator_confusion_transpose_intf transdata transdata_common)
shmsim_stands_for(kernel_operator.h adv_api/utils init_global_memory)
shmsim_stands_for(graph/tensor.h adv_api/utils types)
shmsim_stands_for(kernel_operator.h basic_api/core_mng/roc kernel_operator_cube_group_intf
  kernel_operator_group_barrier_intf)
shmsim_stands_for(kernel_operator.h basic_api kernel_base_types kernel_basic_intf kernel_common
  kernel_cube_intf kernel_operator_atomic_intf kernel_operator_block_sync_intf
  kernel_operator_cache_intf kernel_operator_common_intf kernel_operator_conv2d_intf
  kernel_operator_data_copy_intf kernel_operator_determine_compute_sync_intf
  kernel_operator_dump_tensor_intf kernel_operator_fixpipe_intf kernel_operator_gemm_intf
  kernel_operator_intf kernel_operator_limits_intf kernel_operator_list_tensor_intf
  kernel_operator_mm_bitmode_intf kernel_operator_mm_intf kernel_operator_proposal_intf
  kernel_operator_scalar_intf kernel_operator_set_atomic_intf kernel_operator_swap_mem_intf
  kernel_operator_sys_var_intf kernel_operator_utils_intf
  kernel_operator_vec_bilinearinterpolation_intf kernel_operator_vec_binary_intf
  kernel_operator_vec_binary_scalar_intf kernel_operator_vec_brcb_intf
  kernel_operator_vec_cmpsel_intf kernel_operator_vec_createvecindex_intf
  kernel_operator_vec_duplicate_intf kernel_operator_vec_gather_intf
  kernel_operator_vec_gather_mask_intf kernel_operator_vec_mulcast_intf
  kernel_operator_vec_reduce_intf kernel_operator_vec_scatter_intf
  kernel_operator_vec_ternary_scalar_intf kernel_operator_vec_transpose_intf
  kernel_operator_vec_unary_intf kernel_operator_vec_vconv_intf kernel_operator_vec_vpadding_intf
  kernel_prof_trace_intf kernel_struct_aipp kernel_struct_binary kernel_struct_brcb
  kernel_struct_conv2d kernel_struct_data_copy kernel_struct_fixpipe kernel_struct_gather
  kernel_struct_mm kernel_struct_proposal kernel_struct_transpose kernel_struct_unary
  kernel_struct_vdeq kernel_tensor kernel_tpipe kernel_type kernel_vec_intf)
shmsim_stands_for(kernel_operator.h basic_api/reg_compute kernel_reg_compute_addrreg_intf
  kernel_reg_compute_common_intf kernel_reg_compute_copy_intf kernel_reg_compute_datacopy_intf
  kernel_reg_compute_gather_mask_intf kernel_reg_compute_histograms_intf kernel_reg_compute_intf
  kernel_reg_compute_maskreg_intf kernel_reg_compute_membar_intf kernel_reg_compute_pack_intf
  kernel_reg_compute_struct_intf kernel_reg_compute_utils kernel_reg_compute_vec_arange_intf
  kernel_reg_compute_vec_binary_intf kernel_reg_compute_vec_binary_scalar_intf
  kernel_reg_compute_vec_cmpsel_intf kernel_reg_compute_vec_duplicate_intf
  kernel_reg_compute_vec_fused_intf kernel_reg_compute_vec_reduce_intf
  kernel_reg_compute_vec_ternary_scalar_intf kernel_reg_compute_vec_unary_intf
  kernel_reg_compute_vec_vconv_intf)
shmsim_stands_for(kernel_operator.h simt_api/cpp kernel_simt_atomic_intf kernel_simt_bessel_intf
  kernel_simt_cast_intf kernel_simt_cmp_intf kernel_simt_common_intf kernel_simt_intf
  kernel_simt_math_intf kernel_simt_print_intf kernel_simt_transcendental_intf kernel_simt_utils
  kernel_simt_warp_level_intf)
shmsim_stands_for(kernel_operator.h utils/base sys_constants sys_macros)

shmsim_stands_for(tiling/tiling_api.h adv_api/activation geglu_tiling geglu_tiling_intf gelu_tiling
  gelu_tiling_intf logsoftmax_tiling logsoftmax_tiling_intf reglu_tiling reglu_tiling_intf
  sigmoid_tiling sigmoid_tiling_intf silu_tiling silu_tiling_intf softmax_tiling softmax_tiling_intf
  swiglu_tiling swiglu_tiling_intf swish_tiling swish_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/filter dropout_tiling dropout_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/index arithprogression_tiling
  arithprogression_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/math acos_tiling acos_tiling_intf acosh_tiling
  acosh_tiling_intf asin_tiling asin_tiling_intf asinh_tiling asinh_tiling_intf atan_tiling
  atan_tiling_intf atanh_tiling atanh_tiling_intf axpy_tiling axpy_tiling_intf bitwise_and_tiling
  bitwise_not_tiling bitwise_or_tiling bitwise_xor_tiling ceil_tiling ceil_tiling_intf clamp_tiling
  clamp_tiling_intf cos_tiling cos_tiling_intf cosh_tiling cosh_tiling_intf cumsum_tiling
  cumsum_tiling_intf digamma_tiling digamma_tiling_intf erf_tiling erf_tiling_intf erfc_tiling
  erfc_tiling_intf exp_tiling exp_tiling_intf floor_tiling floor_tiling_intf fma_tiling fmod_tiling
  frac_tiling frac_tiling_intf hypot_tiling is_inf_tiling is_nan_tiling lgamma_tiling
  lgamma_tiling_intf log_tiling log_tiling_intf logical_and_tiling logical_ands_tiling
  logical_not_tiling logical_or_tiling logical_ors_tiling logical_xor_tiling power_tiling
  power_tiling_intf rint_tiling round_tiling round_tiling_intf sign_tiling sign_tiling_intf
  sin_tiling sin_tiling_intf sincos_tiling sinh_tiling sinh_tiling_intf tan_tiling tan_tiling_intf
  tanh_tiling tanh_tiling_intf trunc_tiling trunc_tiling_intf where_tiling xor_tiling
  xor_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/normalization batchnorm_tiling batchnorm_tiling_intf
  deepnorm_tiling deepnorm_tiling_intf groupnorm_tiling layernorm_grad_beta_tiling
  layernorm_grad_beta_tiling_intf layernorm_grad_tiling layernorm_grad_tiling_intf layernorm_tiling
  layernorm_tiling_intf normalize_tiling rmsnorm_tiling rmsnorm_tiling_intf welfordfinalize_tiling
  welfordfinalize_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/pad broadcast_tiling broadcast_tiling_intf pad_tiling
  pad_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/quantization antiquantize_tiling
  antiquantize_tiling_intf ascend_antiquant_tiling ascend_antiquant_tiling_intf
  ascend_dequant_tiling ascend_dequant_tiling_intf ascend_quant_tiling ascend_quant_tiling_intf
  dequantize_tiling dequantize_tiling_intf quantize_tiling quantize_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/reduce mean_tiling mean_tiling_intf reduce_tiling
  reduce_xor_sum_tiling sum_tiling sum_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/select selectwithbytesmask_tiling
  selectwithbytesmask_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api/sort sort_tiling_intf topk_tiling topk_tiling_intf)
shmsim_stands_for(tiling/tiling_api.h adv_api tiling_api)
shmsim_stands_for(tiling/tiling_api.h adv_api/transpose confusion_transpose_tiling
  confusion_transpose_tiling_intf transdata_tiling)

shmsim_stands_for(tiling/tiling_api.h adv_api/activation logsoftmax_tilingdata
  softmax_tilingdata)
shmsim_stands_for(tiling/tiling_api.h adv_api/normalization batchnorm_tilingdata
  deepnorm_tilingdata groupnorm_tilingdata layernorm_grad_beta_tilingdata layernorm_grad_tilingdata
  layernorm_tilingdata rmsnorm_tilingdata)
shmsim_stands_for(tiling/tiling_api.h adv_api/pad pad_tilingdata)
shmsim_stands_for(tiling/tiling_api.h adv_api/sort topk_tilingdata)
shmsim_stands_for(tiling/tiling_api.h adv_api/transpose confusion_transpose_tilingdata)

shmsim_stands_for(adv_api/matmul/matmul.h adv_api/matmul constant_tiling matmul_client tiling)
shmsim_stands_for(adv_api/matmul/matmul.h lib/matrix/matmul matmul tiling)
shmsim_stands_for(shmsim/ascendc/matmul/config.h adv_api/matmul matmul_config)
shmsim_stands_for(adv_api/matmul/matmul_tiling.h adv_api/matmul bmm_tiling matmul_tiling_base
  matmul_tilingdata)

shmsim_stands_for(adv_api/hccl/hccl.h adv_api/hccl hccl_common)
shmsim_stands_for(adv_api/hccl/hccl_tiling.h tiling/hccl hccl_tiling)
# Projects look for this file of the vendor's operators, and use their own copy.
shmsim_stands_for(adv_api/hccl/hccl.h op_common moe_distribute_base)
shmsim_stands_for(tikicpulib.h . cpu_debug_launch)
shmsim_stands_for(utils/debug/asc_assert.h . kernel_log)
shmsim_stands_for(kernel_operator.h . kernel_event kernel_macros stub_def)
shmsim_stands_for(runtime/rt.h runtime base dev kernel mem)
shmsim_stands_for(aclnn/acl_meta.h aclnn aclnn_base)
shmsim_stands_for(aclnn/acl_meta.h aclnn/opdev op_errno)
shmsim_stands_for(base/alog_pub.h base err_msg log_types)
shmsim_stands_for(base/dlog_pub.h toolchain slog)
shmsim_stands_for(base/dlog_pub.h . dlog_pub slog)
shmsim_stands_for(base/alog_pub.h error_manager error_manager)
shmsim_link_to(include/shmsim/runtime/hccl/hccl.h ${SHMSIM_CANN_FOLDER}/include/hccl/hcom.h)
shmsim_stands_for(exe_graph/runtime/tiling_context.h runtime infer_shape_context tiling_context)
shmsim_stands_for(tiling/platform/platform_ascendc.h platform platform_ascendc)
shmsim_stands_for(graph/utils/type_utils.h graph ascend_string)
shmsim_stands_for(graph/types.h graph c_types ge_error_codes)
shmsim_stands_for(platform/platform_infos_def.h platform platform_info)
shmsim_stands_for(register/op_def_registry.h register op_def)
shmsim_stands_for(register/op_impl_registry.h register device_op_impl_registry register_types)
shmsim_stands_for(exe_graph/runtime/tensor.h exe_graph/runtime continuous_vector runtime_attrs shape
  storage_format storage_shape)
shmsim_stands_for(exe_graph/runtime/tiling_context.h exe_graph/runtime extended_kernel_context
  infer_datatype_context infer_shape_context tiling_data tiling_parse_context)
shmsim_stands_for(utils/tiling/template_argument.h ascendc/host_api/tiling template_argument)

# The vendor's compiler also searches these folders, and knows adv_api as lib too.
function(shmsim_respell folder as)
  file(GLOB_RECURSE headers RELATIVE "${home}/include/${folder}" "${home}/include/${folder}/*.h")
  foreach(header IN LISTS headers)
    if(NOT IS_SYMLINK "${home}/include/${as}${header}")
      shmsim_link_to(${SHMSIM_CANN_FOLDER}/include/${folder}/${header}
        ${SHMSIM_CANN_FOLDER}/include/${as}${header})
    endif()
  endforeach()
endfunction()
shmsim_respell(adv_api lib/)
shmsim_respell(basic_api ascendc/basic_api/interface/)
foreach(folder IN ITEMS adv_api basic_api basic_api/reg_compute c_api simt_api utils)
  shmsim_respell(${folder} "")
endforeach()
