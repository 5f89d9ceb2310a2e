# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Completes uncadapt's commands and options from its --help, and names from "uncadapt list".
# The helpers use the variables tool, cur and lead of _uncadapt.

# Offers the lines of the input that go on from the current word. They are never expanded.
_uncadapt_offer() {
	local name

	while read -r name; do
		[[ $name != "${cur#"$lead"}"* ]] || COMPREPLY+=("$lead$name")
	done
}

# _uncadapt_names events|settings|all: those that can be used here.
_uncadapt_names() {
	local start=${cur#"$lead"} table

	# PMUs' and vendors' events are too many to list without a start.
	if table=$("$tool" list ${start:+"$start*"} 2>/dev/null); then
		awk -v kind="$1" 'NR > 1 && /^[^ ]/ { names[++count] = $1 }
			/^\(/ || /^ +unavailable: / { is_out[count] = 1 }
			/^ +values: / { is_setting[count] = 1 }
			END {
				for (i = 1; i <= count; i++)
					if (!is_out[i] && kind != (is_setting[i] ? "events" : "settings"))
						print names[i] (kind == "settings" ? "=" : "")
			}' <<<"$table"
	elif [[ $1 == events && ! -e /dev/uncadapt ]]; then
		# Jobs are typed on login nodes, which have no module.
		printf '%s\n' @METRICS@
	fi
}

_uncadapt_devices() {
	local path

	for path in /dev/uncadapt/{node,cpu}*; do
		[[ ! -e $path ]] || echo "${path##*/}"
	done
}

# _uncadapt_value PLACEHOLDER: what --help calls the value of an option.
_uncadapt_value() {
	case $1 in
	EVENTS | DEVICES | U | G) lead=${cur%"${cur##*,}"} ;;&
	EVENTS) _uncadapt_offer < <(_uncadapt_names events) ;;
	DEVICES) _uncadapt_offer < <(_uncadapt_devices) ;;
	U) _uncadapt_offer < <(compgen -u) ;;
	G) _uncadapt_offer < <(compgen -g) ;;
	PERIOD) _uncadapt_offer < <(printf '%s\n' 100us 1ms 10ms 100ms 1s) ;;
	FILE | DIR) _filedir ;;
	esac
}

# _uncadapt_operand COMMAND HELP OPERANDS_SO_FAR
_uncadapt_operand() {
	local usage=${2%%$'\n\n'*} verbs

	verbs=$(grep -oE "uncadapt $1 [a-z|]+" <<<"$usage" | cut -d' ' -f3 | tr '|' '\n')
	if [[ $verbs && $3 == 0 ]]; then
		_uncadapt_offer <<<"$verbs"
		return
	fi
	case ${usage//-o FILE/} in
	*=VALUE*)
		_uncadapt_offer < <(_uncadapt_names settings)
		compopt -o nospace 2>/dev/null
		;;
	*'NAME|ADDRESS'* | *PATTERN*) _uncadapt_offer < <(_uncadapt_names all) ;;
	*PROFILE*) _uncadapt_offer < <(printf '%s\n' @PROFILES@) ;;&
	*FILE*) _filedir ;;
	esac
}

_uncadapt() {
	local cur words cword tool lead='' help i operands=0 option placeholder
	# shellcheck disable=SC2034
	local prev
	local -A placeholders

	_init_completion -n := || return
	tool=${words[0]/#\~\//$HOME/}
	if ((cword == 1)); then
		_uncadapt_offer < <("$tool" --help | awk '/^Commands:/, /^$/ { if (/^  [a-z]/) print $1 }
			END { print "--help\n--version" }')
		return
	fi

	help=$("$tool" "${words[1]}" --help 2>/dev/null) || return
	while read -r option placeholder; do
		placeholders[$option]=$placeholder
	done < <(sed -nE '/^Options:/,/^$/s/^  (-[^ ,]+, )?(-[^ ]+)( [A-Z]+)? .*/\2\3/p' <<<"$help")

	for ((i = 2; i < cword; i++)); do
		if [[ ${words[i]} == -- && $help == *'-- COMMAND'* ]]; then
			# Bash splits at : and =, so its own words are numbered otherwise.
			while [[ ${COMP_WORDS[i]} != -- ]]; do
				((++i))
			done
			_command_offset $((i + 1))
			return
		elif [[ ${words[i]} != -?* ]]; then
			((++operands))
		elif [[ ${placeholders[${words[i]}]-} ]] && ((++i == cword)); then
			placeholder=${placeholders[${words[i - 1]}]}
		fi
	done

	if [[ $placeholder ]]; then
		_uncadapt_value "$placeholder"
	elif [[ $cur == -* ]]; then
		_uncadapt_offer < <(printf '%s\n' "${!placeholders[@]}")
	else
		_uncadapt_operand "${words[1]}" "$help" "$operands"
	fi
	__ltrim_colon_completions "$cur"
}

complete -F _uncadapt uncadapt
