// SPDX-License-Identifier: BSD-3-Clause
/* Why the module is not loaded, or cannot be reached. */
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <uncadapt.h>
#include <unistd.h>

#include "doctor.h"

#define MODULE	    "uncore_adapt"
#define MODULES	    "/lib/modules/"
#define DEVICES	    "/dev/uncadapt"
#define LOCKDOWN    "/sys/kernel/security/lockdown"
#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"

static bool is_locked_down(void)
{
	return file_has(LOCKDOWN, "[integrity]") || file_has(LOCKDOWN, "[confidentiality]");
}

/* What makes the kernel refuse a module with no trusted signature, or NULL. */
static const char *signature_demand(void)
{
	/* The variable's attributes, which are 6, precede its value. */
	const bool secure_boot = file_has(SECURE_BOOT, "\1");

	if (file_has("/sys/module/module/parameters/sig_enforce", "Y"))
		return secure_boot ? "Secure Boot" : "module.sig_enforce";
	if (is_locked_down())
		return secure_boot ? "Secure Boot" : "Kernel lockdown";
	/* Not every kernel follows the firmware, so that decides only where nothing else tells. */
	return secure_boot && access(LOCKDOWN, R_OK) ? "Secure Boot" : NULL;
}

static void advise_building(struct doctor *doctor)
{
	const char *release = doctor->system.release;
	char *headers = xasprintf(MODULES "%s/build/Makefile", release);

	if (access(headers, F_OK))
		remedy(doctor, "%s%s%s", doctor->sudo,
		       is_debian_like() ? "apt install linux-headers-" :
					  "dnf install kernel-devel-",
		       release);
	if (any_match("/var/lib/dkms/unc*adapt*"))
		remedy(doctor, "%sdkms autoinstall", doctor->sudo);
	else
		remedy(doctor, "%smake install-module    # in the source of " MODULE, doctor->sudo);
	free(headers);
}

/* Where make and DKMS put it for @release, which may be a pattern. */
static char *find_installed(const char *release)
{
	static const char *const directories[] = { "extra", "updates/dkms", "updates" };
	char *path = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(directories) && !path; i++) {
		char *pattern = xasprintf(MODULES "%s/%s/" MODULE ".ko*", release, directories[i]);

		path = first_match(pattern);
		free(pattern);
	}
	return path;
}

static void report_other_kernel(struct doctor *doctor, const char *release)
{
	finding(doctor, VERDICT_FAIL, "The module was built for Linux %.*s, but this is %s.",
		(int)strcspn(release, "/"), release, doctor->system.release);
	advise_building(doctor);
}

static void report_no_file(struct doctor *doctor)
{
	char *own = find_installed(doctor->system.release);
	char *other = find_installed("*");

	if (own) {
		finding(doctor, VERDICT_FAIL, "The module is not loaded, and modprobe misses %s.",
			own);
		remedy(doctor, "%sdepmod", doctor->sudo);
	} else if (other) {
		report_other_kernel(doctor, other + strlen(MODULES));
	} else {
		finding(doctor, VERDICT_FAIL,
			"The module is not loaded, nor installed for Linux %s.",
			doctor->system.release);
		advise_building(doctor);
	}
	free(own);
	free(other);
}

static void advise_enrolling(struct doctor *doctor, const char *certificate)
{
	remedy(doctor, "%smokutil --import %s    # then reboot, and confirm on the console",
	       doctor->sudo, certificate);
}

static void report_unsigned(struct doctor *doctor, const char *demand, const char *path)
{
	static const char *const unpackers[][2] = {
		{ ".ko.xz", "unxz" },
		{ ".ko.zst", "unzstd --rm" },
		{ ".ko.gz", "gunzip" },
	};
	char *word = shell_word(path);

	finding(doctor, VERDICT_FAIL,
		"The module is not loaded. %s admits only signed modules, and it is not signed.",
		demand);
	for (size_t i = 0; i < ARRAY_SIZE(unpackers); i++) {
		char *suffix = strstr(word, unpackers[i][0]);

		if (!suffix)
			continue;
		remedy(doctor, "%s%s %s && %sdepmod", doctor->sudo, unpackers[i][1], word,
		       doctor->sudo);
		suffix[strlen(".ko")] = '\0';
	}
	remedy(doctor,
	       "%sopenssl req -x509 -nodes -days 36500 -subj /CN=" MODULE
	       " -addext extendedKeyUsage=codeSigning -newkey rsa:2048 -keyout /root/mok.key -outform DER -out /root/mok.der",
	       doctor->sudo);
	remedy(doctor,
	       "%s" MODULES "%s/build/scripts/sign-file sha256 /root/mok.key /root/mok.der %s",
	       doctor->sudo, doctor->system.release, word);
	advise_enrolling(doctor, "/root/mok.der");
	free(word);
}

/* Only root can see which keys the kernel trusts. */
static void report_signed(struct doctor *doctor, const char *demand, const char *signer)
{
	static const char *const certificates[] = { "/var/lib/shim-signed/mok/MOK.der",
						    "/var/lib/dkms/mok.pub" };
	const char *certificate = "/root/mok.der";

	for (size_t i = ARRAY_SIZE(certificates); i-- && strcmp(signer, MODULE);) {
		if (!access(certificates[i], F_OK))
			certificate = certificates[i];
	}
	finding(doctor, VERDICT_NOTE,
		"%s admits only trusted keys. If modprobe rejects that of '%s', enrol it:", demand,
		signer);
	advise_enrolling(doctor, certificate);
}

static void explain_not_loaded(struct doctor *doctor)
{
	const struct module_file file = module_file(MODULE);
	const char *demand = signature_demand();
	/* RHEL links a module there when it suits a later kernel. */
	const bool fits = !strcmp(file.release, doctor->system.release) ||
			  strstr(file.path, "/weak-updates/");

	if (fits && demand && !*file.signer) {
		report_unsigned(doctor, demand, file.path);
		return;
	}
	if (fits)
		finding(doctor, VERDICT_FAIL, "The module is installed, but not loaded.");
	else if (*file.release)
		report_other_kernel(doctor, file.release);
	else
		report_no_file(doctor);
	remedy(doctor, "%smodprobe " MODULE, doctor->sudo);
	if (demand && *file.signer)
		report_signed(doctor, demand, file.signer);
	else if (demand)
		finding(doctor, VERDICT_NOTE,
			"%s admits only signed modules. If modprobe fails, ask doctor again.",
			demand);
}

static bool has_wrong_mode(void)
{
	bool is_wrong = access(DEVICES, X_OK);
	struct stat file;
	glob_t paths;

	/* Not access(), which a device cgroup fails too. */
	if (!glob(DEVICES "/*", 0, NULL, &paths)) {
		for (size_t i = 0; i < paths.gl_pathc && !is_wrong; i++)
			is_wrong = !stat(paths.gl_pathv[i], &file) && (~file.st_mode & 0666);
	}
	globfree(&paths);
	return is_wrong;
}

void explain_closed_files(struct doctor *doctor)
{
	if (has_wrong_mode()) {
		finding(doctor, VERDICT_FAIL,
			"File modes keep this user out of " DEVICES
			". They can be open to all, since the policy decides who gets what.");
		remedy(doctor, "%schmod 755 " DEVICES " && %schmod 666 " DEVICES "/*", doctor->sudo,
		       doctor->sudo);
		return;
	}
	finding(doctor, VERDICT_FAIL,
		"The modes in " DEVICES
		" are right, so a device cgroup, a nodev mount or a security module keeps this process out. For a systemd unit:");
	remedy(doctor, "%ssystemctl set-property UNIT 'DeviceAllow=char-uncadapt rw'",
	       doctor->sudo);
}

static void explain_unreachable(struct doctor *doctor, const struct uncadapt_error *error)
{
	if (error->code == UNCADAPT_ERR_FILE_MODE) {
		explain_closed_files(doctor);
	} else if (access(DEVICES "/all", F_OK)) {
		finding(doctor, VERDICT_FAIL,
			DEVICES " is missing. A container has to be started with it, as by:");
		remedy(doctor, "apptainer exec --bind " DEVICES " IMAGE uncadapt doctor");
		remedy(doctor, "docker run --device " DEVICES " IMAGE uncadapt doctor");
	} else {
		finding(doctor, VERDICT_FAIL, "It is not the version that this tool needs: %s.",
			error->message);
		advise_building(doctor);
		remedy(doctor, "%srmmod " MODULE " && %smodprobe " MODULE, doctor->sudo,
		       doctor->sudo);
	}
}

bool examine_module(struct doctor *doctor)
{
	struct uncadapt_error error;
	struct uncadapt_session *session = uncadapt_open_monitor("msr:TSC", NULL, &error);
	const bool is_reached = session || (error.code != UNCADAPT_ERR_NO_MODULE &&
					    error.code != UNCADAPT_ERR_FILE_MODE);

	uncadapt_close(session);
	if (!is_reached && access("/sys/module/" MODULE, F_OK)) {
		explain_not_loaded(doctor);
		if (is_virtual_machine())
			finding(doctor, VERDICT_NOTE,
				"This is a virtual machine, where the module will find little to measure.");
		return false;
	}
	finding(doctor, VERDICT_OK, "The module is loaded, in Linux %s.", doctor->system.release);
	if (!is_reached)
		explain_unreachable(doctor, &error);
	else if (is_locked_down())
		finding(doctor, VERDICT_NOTE,
			"Kernel lockdown, which Secure Boot turns on, allows measuring but no tuning.");
	return is_reached;
}
