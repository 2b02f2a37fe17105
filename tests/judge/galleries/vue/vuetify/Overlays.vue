<script setup>
import { ref } from 'vue';
import { FRUITS } from '../../samples.js';

const [tab, isSaved, isDrawn] = [ref('Apple'), ref(false), ref(false)];
const few = FRUITS.slice(0, 3);
</script>

<template>
  <v-navigation-drawer v-model="isDrawn" temporary>
    <v-list-item title="Inbox" @click="isDrawn = false" />
  </v-navigation-drawer>
  <div class="row">
    <v-dialog width="360">
      <template #activator="{ props }"><v-btn v-bind="props">Edit</v-btn></template>
      <template #default="{ isActive }">
        <v-card title="Edit the order">
          <v-text-field label="Remark" />
          <v-btn @click="isActive.value = false">Save</v-btn>
        </v-card>
      </template>
    </v-dialog>
    <v-menu>
      <template #activator="{ props }"><v-btn v-bind="props">Options</v-btn></template>
      <v-list :items="few" selectable />
    </v-menu>
    <v-bottom-sheet>
      <template #activator="{ props }"><v-btn v-bind="props">Details</v-btn></template>
      <v-card text="Twelve crates" />
    </v-bottom-sheet>
    <v-tooltip text="Sends it now">
      <template #activator="{ props }"><v-btn v-bind="props" @click="isSaved = true">Send</v-btn></template>
    </v-tooltip>
    <v-btn @click="isDrawn = true">Drawer</v-btn>
    <v-alert text="All is well" closable />
  </div>
  <v-snackbar v-model="isSaved" text="Order saved" :timeout="-1">
    <template #actions><v-btn @click="isSaved = false">Undo</v-btn></template>
  </v-snackbar>
  <v-tabs v-model="tab">
    <v-tab v-for="fruit in few" :key="fruit" :value="fruit">{{ fruit }}</v-tab>
  </v-tabs>
  <v-tabs-window v-model="tab">
    <v-tabs-window-item v-for="fruit in few" :key="fruit" :value="fruit">All about {{ fruit }}</v-tabs-window-item>
  </v-tabs-window>
  <v-expansion-panels>
    <v-expansion-panel v-for="title in ['Shipping', 'Returns']" :key="title" :title="title" :text="`About ${title}`" />
  </v-expansion-panels>
</template>
