package words

// The Chinese names of the keywords of each setting.
var (
	Flags = Table{"yes": "是 真", "no": "否 假"}
	// Switches are only for a feature such as the monitor. Under "disabled", they could mean their opposites.
	Switches = Table{"yes": "是 真 开 开启 启用", "no": "否 假 关 关闭 停用 禁用"}

	Strengths  = Table{"strong": "强 强规则 阻断", "weak": "弱 弱规则 不阻断"}
	Dimensions = Table{
		"completeness": "完整性", "uniqueness": "唯一性", "validity": "有效性", "accuracy": "准确性",
		"consistency": "一致性", "timeliness": "及时性 时效性",
	}
	Sensitivities = Table{"low": "低", "medium": "中 中等", "high": "高"}
	Nulls         = Table{"skip": "跳过 忽略", "pass": "通过 算通过 视为通过", "fail": "不通过 算不通过 视为不通过 失败"}
	Scopes        = Table{"suite": "规则集 规则集范围 本周期", "table": "全表 整表 整张表"}
	AsOfs         = Table{"now": "当前时间 现在 当前", "end": "周期结束 周期结束时 周期末", "period": "周期内 本周期内"}
	Quarantines   = Table{
		"always": "总是 始终", "not_passed": "未通过时 不通过时", "never": "从不 不隔离", "divert": "分流",
	}

	BaselineRuns     = Table{"all": "全部 所有 全部运行", "passed": "通过 仅通过 通过的运行"}
	MissingBaselines = Table{"unknown": "未知 跳过", "zero": "为零 视为零 视为0", "fail": "不通过 失败"}
	ZeroBaselines    = Table{"unchanged": "不变 无变化 视为不变", "fail": "不通过 失败"}

	Aspects = Table{
		"nulls": "空值", "numbers": "数值", "categories": "类别", "lengths": "长度", "shapes": "形态",
	}
	Monitors = Table{
		"volume": "行数 数据量", "freshness": "新鲜度 及时性", "schema": "表结构", "repeats": "重复", "nulls": "空值",
		"drift": "漂移 分布漂移",
	}
	ColumnTypes = Table{
		"text": "文本 字符串", "integer": "整数 整型", "number": "数值 数字 小数", "boolean": "布尔 布尔值", "date": "日期",
		"timestamp": "日期时间 时间 时间戳", "any": "任意 任意类型",
	}
	// Readings are the ways to read a column. There, 时间戳 often means a number of seconds or milliseconds.
	Readings = Table{
		"text": ColumnTypes["text"], "integer": ColumnTypes["integer"], "number": ColumnTypes["number"],
		"boolean": ColumnTypes["boolean"], "date": ColumnTypes["date"], "timestamp": ColumnTypes["timestamp"],
		"epoch_seconds": "秒级时间戳 时间戳", "epoch_millis": "毫秒级时间戳 毫秒时间戳 时间戳",
	}
	Formats = Table{
		"email":          "邮箱 邮件 电子邮箱 电子邮件 邮箱地址",
		"cn_mobile":      "手机号 手机号码 手机 电话 电话号码",
		"cn_landline":    "固定电话 座机 座机号 座机号码 固话 电话 电话号码",
		"cn_id":          "身份证号 身份证 身份证号码",
		"cn_id_strict":   "严格身份证号 身份证号严格 身份证号严格校验",
		"cn_postal_code": "邮编 邮政编码",
		"ipv4":           "IP地址 IPv4地址",
		"uuid":           "通用唯一标识符 通用唯一识别码",
	}
	Zones = Table{"Asia/Shanghai": "北京时间 中国标准时间"}
)
